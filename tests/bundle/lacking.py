"""What a module's source needs and this Python lacks, also in lines that no test reaches."""

import ast
import importlib
from types import ModuleType


def _running(node):
    """As `ast.walk`, without what only a type checker sees."""
    yield node
    typing_only = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if typing_only else ast.iter_child_nodes(node):
        yield from _running(child)


def _imports(nodes):
    """Each full name that is imported, with the name that it gets."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for each in node.names:
                yield package + each.name, each.asname or each.name


def _exists(name):
    """Only modules are looked into: of `numpy.pi.real`, only `numpy.pi` must exist."""
    first, *rest = name.split(".")
    try:
        found = importlib.import_module(first)
        for part in rest:
            if not isinstance(found, ModuleType):
                break
            if hasattr(found, part):
                found = getattr(found, part)
            else:
                found = importlib.import_module(f"{found.__name__}.{part}")
    except ImportError:
        return False
    return True


def lacking(source):
    nodes = list(_running(ast.parse(source)))
    imports = list(_imports(nodes))
    needed = {full for full, _ in imports}
    of_numpy = {local: full for full, local in imports if full.split(".")[0] == "numpy"}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            first, *rest = ast.unparse(node).split(".")
            if first in of_numpy and all(part.isidentifier() for part in rest):
                needed.add(".".join([of_numpy[first], *rest]))
    return sorted(name for name in needed if not _exists(name))
