"""Build the phone app: `python -m cardtally.phone.build FOLDER`, in a checkout, after `npm ci`."""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Template
from PIL import Image

from cardtally.api.declarations import declarations
from cardtally.models.network import fingerprint
from cardtally.phone.conversion import convert_networks
from cardtally.phone.licences import licences
from cardtally.scoring.presets import presets

_HERE = Path(__file__).parent
_PACKAGE, _ROOT = _HERE.parent, _HERE.parents[1]
_MODULES = _ROOT / "node_modules"
_VENDOR = (
    "pyodide/pyodide.mjs",
    "pyodide/pyodide.asm.mjs",
    "pyodide/pyodide.asm.wasm",
    "onnxruntime-web/dist/ort-wasm-simd-threaded.mjs",
    "onnxruntime-web/dist/ort-wasm-simd-threaded.wasm",
    "@jsquash/jpeg/meta.js",
    "@jsquash/jpeg/codec/dec/mozjpeg_dec.js",
    "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm",
    "@jsquash/jpeg/codec/enc/mozjpeg_enc.js",
    "@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm",
    "@zip.js/zip.js/index-native.min.js",
    "zxing-wasm/dist/reader/zxing_reader.wasm",
)
_PATCHES = {
    # onnxruntime reserves 4 GiB of shared memory, which iPhones refuse. It gets 512 MiB.
    "ort-wasm-simd-threaded.mjs": {"maximum:65536,shared": "maximum:8192,shared"},
    # js/python.js says why.
    "pyodide.asm.mjs": {
        "newValue=addFunction(value)": "newValue=Module.placeFunction(symName,value)",
        "entry.value=addFunction(value,value.sig)": (
            "entry.value=Module.placeFunction(symName,value)"
        ),
    },
}
_NOT_IN_THE_BROWSER = {
    *("api", "batch", "cli", "datasets", "native", "training"),
    *("__main__", "machine", "runtime", "build", "bundle", "conversion", "licences"),
}
"""Names of packages, and of modules."""
_SOURCE_KINDS = {
    ".py",
    ".js",
    ".ts",
    ".css",
    ".html",
    ".json",
    ".svg",
    ".png",
    ".jpg",
    ".txt",
    ".md",
}
_PRELOADED = (
    "web/js/",
    "web/vendor/",
    *(f"phone/js/{name}.js" for name in "archive assets backup crashes engines link".split()),
    *(f"phone/js/{name}.js" for name in "offline panel spool storage thread".split()),
    *(f"phone/js/{name}.js" for name in "scan transport unread".split()),
)
_ICON_SIDES = (192, 512)


def wheels() -> dict[str, Path]:
    """pip checks their hashes, also where they are there already."""
    folder = _ROOT / "build/wheels"
    wanted = "--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --only-binary :all:"
    options = [*wanted.split(), "--quiet", "--no-deps", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "download", "--require-hashes", *options]
    subprocess.run([*pip, "-r", str(_HERE / "wheels.txt"), "--dest", str(folder)], check=True)
    pins = (line.split()[0].split("==") for line in (_HERE / "wheels.txt").read_text().splitlines())
    return {name: next(folder.glob(f"{name}-{version}-*.whl")) for name, version in pins}


def _archive(target: Path, files: Iterable[Path]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path.relative_to(_ROOT).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def bundled_sources() -> list[Path]:
    """The Python files of ours that the engine has."""
    files = {path.relative_to(_PACKAGE): path for path in _PACKAGE.rglob("*.py")}
    return sorted(
        path
        for name, path in files.items()
        if _NOT_IN_THE_BROWSER.isdisjoint(name.with_suffix("").parts)
    )


def _python(folder: Path, packages: dict[str, Path]) -> None:
    lock = json.loads((_MODULES / "pyodide/pyodide-lock.json").read_bytes()) | {"packages": {}}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    with tempfile.TemporaryDirectory() as temporary:
        sources = Path(temporary)
        own = [*bundled_sources(), *_PACKAGE.glob("sentences/*.json")]
        _archive(sources / "cardtally.zip", own)
        for name, wheel in packages.items():
            shutil.copy(wheel, sources / f"{name}.zip")
        shutil.copy(_MODULES / "pyodide/python_stdlib.zip", sources)
        subprocess.run(["node", _HERE / "bundle.js", sources, folder.resolve()], check=True)


def _engine(folder: Path, packages: dict[str, Path]) -> None:
    folder.mkdir(parents=True)
    for name in _VENDOR:
        shutil.copy(_MODULES / name, folder)
    for name, patches in _PATCHES.items():
        for old, new in patches.items():
            before, after = (folder / name).read_text("utf-8").split(old)
            (folder / name).write_text(before + new + after, "utf-8")
    _python(folder, packages)
    shutil.copy(_MODULES / "image-meta/dist/index.mjs", folder / "image-meta.mjs")
    shutil.copy(_MODULES / "zxing-wasm/dist/iife/reader/index.js", folder / "zxing_reader.js")
    convert_networks(folder)
    (folder / "models.txt").write_text(fingerprint())
    (folder / "rules.json").write_text(json.dumps(presets()))


def _page(site: Path) -> None:
    skipped = shutil.ignore_patterns("*.d.ts", "index.html", "service-worker.js")
    for folder in ("web", "sentences", "phone/js"):
        shutil.copytree(_PACKAGE / folder, site / folder, ignore=skipped)
    (site / "web/js/transport.js").write_text('export * from "../../phone/js/transport.js";\n')
    (site / "cardtally.js").write_text('export * from "./phone/js/cardtally.js";\n')
    types = (_HERE / "js/module.d.ts").read_text("utf-8").replace("../../web/", "./web/")
    (site / "cardtally.d.ts").write_text(types, "utf-8")
    (site / "web/js/api.d.ts").write_text(declarations(_MODULES), "utf-8")
    shutil.copy(_HERE / "manifest.json", site)
    with Image.open(_HERE / "icon.png") as icon:
        for side in _ICON_SIDES:
            icon.resize((side, side), Image.Resampling.LANCZOS).save(site / f"icon-{side}.png")


def _digests(site: Path) -> dict[str, str]:
    """As `fetch` takes them for `integrity`."""
    return {
        path.relative_to(site).as_posix(): "sha256-"
        + base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
        for path in sorted(site.rglob("*"))
        if path.is_file()
    }


def build(site: Path) -> None:
    """An earlier build in `site` is replaced."""
    if site.exists() and any(site.iterdir()) and not (site / "engine").is_dir():
        raise SystemExit(f"{site} holds other files; name an empty folder")
    shutil.rmtree(site, ignore_errors=True)
    packages = wheels()
    _engine(site / "engine", packages)
    _page(site)
    (site / "licences.txt").write_text(licences(_ROOT, packages), "utf-8-sig")
    page, worker = (
        path.read_text() for path in (_HERE / "index.html", _HERE / "js/service-worker.js")
    )
    edition = hashlib.sha256(json.dumps([_digests(site), page, worker]).encode()).hexdigest()[:16]
    modules = [
        name for name in _digests(site) if name.startswith(_PRELOADED) and name[-3:] == ".js"
    ]
    (site / "index.html").write_text(Template(page).render(edition=edition, modules=modules))
    listed = json.dumps({"edition": edition, "files": _digests(site)})
    (site / "service-worker.js").write_text(worker.replace('{ edition: "", files: {} }', listed))
    source = [
        p for p in (*_PACKAGE.rglob("*"), *_ROOT.glob("docs/*.md")) if p.suffix in _SOURCE_KINDS
    ]
    top = (
        "LICENSE",
        "Makefile",
        "README.md",
        "package-lock.json",
        "package.json",
        "pyproject.toml",
    )
    _archive(site / "source.zip", [*source, *(_ROOT / name for name in top)])


if __name__ == "__main__":
    build(Path(sys.argv[1]))
