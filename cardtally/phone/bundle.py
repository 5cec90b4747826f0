"""Turn Python's library, numpy and cardtally into bytecode. The build runs this inside Pyodide.

Of all that, the site keeps as files only what the snapshot of the memory has not imported already.
"""

import importlib.util
import json
import marshal
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

_SOURCES, _ENGINE = Path("/sources"), Path("/engine")
_LIBRARY = "python_stdlib.zip"
_PACKAGES = _SOURCES / "unpacked"
_UNUSED = re.compile(
    r"(pydoc_data|_pyrepl|xmlrpc|wsgiref|unittest|multiprocessing|dbm)/"
    r"|(_pyio|_pydatetime|argparse|bdb|configparser|doctest|ftplib|imaplib|mailbox|modulefinder"
    r"|optparse|pdb|pickletools|plistlib|pstats|pydoc|smtplib|tarfile|trace|wave)\.py"
    r"|numpy/(core|ctypeslib|random|fft|polynomial|f2py|testing|_pyinstaller|_core/(include|lib))/"
    r"|.*/tests/|.*/(lapack_lite|_simd)\.|.*_tests\.cpython|.*\.(pyi|pxd|typed)$|.*\.dist-info/"
)
_NEEDS_DOCSTRINGS = ("cardtally/", "pyodide/", "_pyodide/")
_UNCHECKED = b"\1\0\0\0" + bytes(8)
"""The header of bytecode that is used without a look at its source (PEP 552)."""


def _read(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _write(path: Path, files: Mapping[str, bytes], method: int = zipfile.ZIP_STORED) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data, method, 9)


def _compiled(source: Path) -> Iterator[tuple[str, bytes]]:
    for name, data in _read(source).items():
        if _UNUSED.match(name):
            continue
        if name.endswith(".py"):
            level = 0 if name.startswith(_NEEDS_DOCSTRINGS) else 2
            code = compile(data, name, "exec", dont_inherit=True, optimize=level)
            yield f"{name}c", importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
        else:
            yield name, data


def compile_all() -> None:
    _write(_ENGINE / _LIBRARY, dict(_compiled(_SOURCES / _LIBRARY)))
    for source in set(_SOURCES.glob("*.zip")) - {_SOURCES / _LIBRARY}:
        for name, data in _compiled(source):
            (_PACKAGES / name).parent.mkdir(parents=True, exist_ok=True)
            (_PACKAGES / name).write_bytes(data)


def take_out(library: str, name: str) -> None:
    """Make a compiled module a file of the engine. An empty one stays, for `import` to find."""
    (_ENGINE / name).write_bytes((_PACKAGES / library).read_bytes())
    (_PACKAGES / library).write_bytes(b"")


def pack_the_rest(paths: str) -> None:
    """`paths` is JSON, which lists the files that the snapshot's modules came from."""
    imported = {re.sub(r"^.*(\.zip|site-packages)/", "", path) for path in json.loads(paths)}
    packages = {
        path.relative_to(_PACKAGES).as_posix(): path.read_bytes()
        for path in _PACKAGES.rglob("*")
        if path.is_file()
    }
    for archive, files in ((_LIBRARY, _read(_ENGINE / _LIBRARY)), ("packages.zip", packages)):
        rest = {name: data for name, data in files.items() if name not in imported}
        _write(_ENGINE / archive, rest, zipfile.ZIP_DEFLATED)
