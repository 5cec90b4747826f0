"""Nothing leaves the machine."""

import os
import shutil
import subprocess

import pytest

from tests.support import COMMAND, absent, photo, save


@pytest.mark.parametrize(
    "arguments",
    ["read --deck standard round/Ana.jpg", "batch round --rules cambio --workers 2 --out out"],
)
def test_a_reading_opens_no_connection_and_leaves_no_device_id(tmp_path, arguments):
    if not shutil.which("strace"):
        absent("strace is not installed")
    for name, card in (("Ana", "AS"), ("Ben", "2H")):
        save(tmp_path / f"round/{name}.jpg", photo(card))
    (user := tmp_path / "user").mkdir()
    # onnxruntime keeps quiet by itself where it sees that it is in CI.
    environment = {"PATH": os.environ["PATH"], "HOME": str(user)}
    tracer = ["strace", "-f", "-o", "calls", "-e", "trace=socket,openat"]
    subprocess.run(
        [*tracer, *COMMAND, *arguments.split()], cwd=tmp_path, env=environment, check=True
    )
    calls = (tmp_path / "calls").read_text()
    assert "locator.onnx" in calls
    assert ("AF_INET" in calls, list(user.rglob("*"))) == (False, [])
