"""The licences of everything in the site, as one text."""

import json
import zipfile
from collections.abc import Iterator
from importlib import resources
from pathlib import Path


def _parts(root: Path, wheels: dict[str, Path]) -> Iterator[tuple[str, str]]:
    modules = root / "node_modules"

    def text(*paths: Path) -> str:
        return "\n\n".join(path.read_text("utf-8") for path in paths)

    def standard(name: str) -> str:
        return str(
            json.loads(text(modules / f"spdx-license-list/licenses/{name}.json"))["licenseText"]
        )

    yield "cardtally and its models (source.zip holds the source)", text(root / "LICENSE")
    yield "What the models were made from", text(root / "docs/model-card.md")
    yield "ResNet-18 from timm, which the reader began as", standard("Apache-2.0")
    yield "Pyodide (source: https://github.com/pyodide/pyodide)", standard("MPL-2.0")
    yield "Python, copyright Python Software Foundation", standard("Python-2.0.1")
    yield "Emscripten and musl, copyright their authors", standard("MIT")
    for package, path in wheels.items():
        with zipfile.ZipFile(path) as wheel:
            names = (name for name in wheel.namelist() if "/licenses/" in name and name[-1] != "/")
            yield package, "\n\n".join(wheel.read(name).decode() for name in names)
    runtime = Path(str(resources.files("onnxruntime")))  # the package on npm has no such files
    yield "ONNX Runtime", text(runtime / "LICENSE", runtime / "ThirdPartyNotices.txt")
    jpeg = modules / "@jsquash/jpeg"
    yield "jSquash and MozJPEG", text(jpeg / "LICENSE", jpeg / "codec/LICENSE.codec.md")
    yield "ZXing-C++, which reads QR codes, copyright its authors", standard("Apache-2.0")
    for package in ("@zip.js/zip.js", "idb", "image-meta", "preact", "zxing-wasm"):
        yield package, text(modules / package / "LICENSE")


def licences(root: Path, wheels: dict[str, Path]) -> str:
    return "\n\n".join(
        f"{title}\n{'=' * len(title)}\n\n{text}" for title, text in _parts(root, wheels)
    )
