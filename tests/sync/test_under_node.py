"""The page's `sync/`, with stand-ins for the network, the browser's storage and the screen."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import ROOT, absent

HERE = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(path.name for path in HERE.glob("*.test.js")))
def test_it_passes(file, tmp_path):
    if not shutil.which("node"):
        absent("Node.js is not on PATH")
    shutil.copytree(ROOT / "cardtally/web/js", tmp_path / "js")
    shutil.copytree(HERE / "stand-ins", tmp_path / "js", dirs_exist_ok=True)
    shutil.copy(HERE / file, tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    ran = subprocess.run(
        ["node", "--test-reporter=tap", file],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "\nok 1 " in ran.stdout
