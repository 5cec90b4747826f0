"""Turn Python's library, numpy and cardtally into bytecode. The build runs this inside Pyodide.

Compiling them would otherwise be most of every start. The archives have no time stamps, so the
same sources give the same site.
"""

import importlib.util
import marshal
import re
import zipfile
from pathlib import Path

_UNUSED = re.compile(
    r"(pydoc_data|_pyrepl|xmlrpc|wsgiref|unittest|multiprocessing|dbm)/"
    r"|numpy/(random|fft|polynomial|f2py|testing|_pyinstaller|_core/(include|lib))/"
    r"|.*/tests/|.*_tests\.cpython|.*\.(pyi|pxd|typed)$|.*\.dist-info/"
)
_NEEDS_DOCSTRINGS = ("cardtally/", "pyodide/", "_pyodide/")
_UNCHECKED = b"\1\0\0\0" + bytes(8)
"""The header of bytecode that is used without a look at its source (PEP 552)."""


def compile_archive(source: Path, target: Path) -> None:
    with zipfile.ZipFile(source) as read, zipfile.ZipFile(target, "w") as written:
        for name in sorted(read.namelist()):
            if name.endswith("/") or _UNUSED.match(name):
                continue
            data = read.read(name)
            if name.endswith(".py"):
                level = 0 if name.startswith(_NEEDS_DOCSTRINGS) else 2
                code = compile(data, name, "exec", dont_inherit=True, optimize=level)
                name, data = (
                    f"{name}c",
                    importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code),
                )
            written.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
