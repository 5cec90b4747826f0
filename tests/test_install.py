import json
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, Server, absent, photo, save

pytestmark = pytest.mark.slow


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_it_does_the_same_job(source, tmp_path, home):
    target = f"git+file://{ROOT}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (target,) = tmp_path.glob("*.whl")
        files = zipfile.ZipFile(target).infolist()
        assert sum(file.file_size for file in files) < 25_000_000
        assert not any(file.filename.endswith(".pt") for file in files)
    elif not (ROOT / ".git").exists():
        absent("this is no git checkout")
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", target, cwd=tmp_path)
    command = tmp_path / "venv/bin/cardtally"
    assert json.loads(run(command, "sample", "--json", cwd=tmp_path))["totals"] == {
        "Ana": 4,
        "Ben": 12,
        "Cy": 23,
    }
    save(tmp_path / "round/Ana.jpg", photo("AS"))
    run(command, "batch", "round", "--rules", "cambio", "--out", "out", cwd=tmp_path)
    assert (
        "[train]"
        in subprocess.run([command, "train"], cwd=tmp_path, capture_output=True, text=True).stderr
    )
    server = Server(home, (command, "serve"))
    try:
        server.start()
        assert server.api.get(f"{server.url}/js/main.js").status_code == 200
    finally:
        server.kill()
