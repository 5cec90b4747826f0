"""The phone's Python is a stripped copy. These tests run inside it, as built, under Node."""

import json
import os
import shutil
import subprocess
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import ROOT, SHARED

PYTEST = ("pytest", "_pytest", "iniconfig", "packaging", "pluggy", "py", "pygments")


@pytest.fixture
def in_engine(site, tmp_path):
    """Runs code, which sees the checkout as /checkout and `tmp_path` as /own. Gives its output."""

    def run(code, **environment):
        mounts = {"/checkout": ROOT, "/own": tmp_path}
        if SHARED.is_dir():
            mounts["/shared"] = SHARED
        start = "import sys; sys.dont_write_bytecode = True; sys.path.append('/checkout')\n"
        command = ["node", Path(__file__).with_name("run.js"), site / "engine", start + code]
        command += [f"{point}={folder.resolve()}" for point, folder in mounts.items()]
        ran = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


def test_the_bundle_has_all_that_our_modules_use(in_engine, tmp_path):
    from cardtally.phone.build import bundled_sources

    sources = {path.relative_to(ROOT).as_posix(): path.read_text() for path in bundled_sources()}
    del sources["cardtally/public.py"]  # it opens files natively, where the phone never calls it
    assert "cardtally/vision/pipeline.py" in sources
    sources["a mistake"] = """import numpy as np
def later(rows):
    import unittest.mock
    from cardtally.vision.native import photos
    return np.fft.rfft(np.linalg.inv(rows)), np.no_such"""
    (tmp_path / "sources.json").write_text(json.dumps(sources))
    found = in_engine("""import json
from tests.bundle.lacking import lacking
sources = json.load(open("/own/sources.json"))
print(json.dumps({name: found for name in sources if (found := lacking(sources[name]))}))""")
    mistakes = ["numpy.fft", "numpy.fft.rfft", "numpy.no_such", "unittest.mock"]
    assert json.loads(found) == {"a mistake": ["cardtally.vision.native.photos", *mistakes]}


def test_the_portable_tests_pass_in_the_bundle(in_engine, tmp_path):
    for name in PYTEST:
        spec = find_spec(name)
        if folders := spec.submodule_search_locations:
            shutil.copytree(folders[0], tmp_path / name, ignore=lambda *_: ["__pycache__"])
        else:
            shutil.copy(spec.origin, tmp_path)
    shutil.copy(ROOT / "node_modules/pyodide/python_stdlib.zip", tmp_path)  # pytest needs it whole
    output = in_engine("""sys.path += ["/own", "/own/python_stdlib.zip"]
from tests.bundle.portable import main
assert main("/checkout/tests", "--ignore=/checkout/tests/page", "--junitxml=/own/ran.xml") == 0
assert sys.modules["cardtally.games.keeper"].__file__.endswith(".pyc")""")
    cases = ElementTree.parse(tmp_path / "ran.xml").iter("testcase")
    passed = Counter(case.get("classname").split(".")[1] for case in cases if len(case) == 0)
    assert min(passed["scoring"], passed["games"]) >= 40, output
    assert passed.total() >= 250, output


def test_each_start_has_its_own_chance_and_time_zone(in_engine):
    """A start copies back the memory that the build saved."""
    code = """import datetime, random, secrets
new_year = datetime.datetime(2026, 1, 1).astimezone()
print(random.random(), secrets.token_hex(), new_year.utcoffset())"""
    tokyo, london = (in_engine(code, TZ=zone).split() for zone in ("Asia/Tokyo", "Europe/London"))
    assert not set(tokyo) & set(london)
    assert (tokyo[2], london[2]) == ("9:00:00", "0:00:00")
