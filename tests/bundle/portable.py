"""Run the project's tests inside the engine. No list says which: a test runs until it uses
something that a phone does not have, such as OpenCV, the server or a process, and is then skipped.
"""

import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

import pytest

_MAY_LACK = ("tests.", "cardtally.public")
"""Modules whose imports get a stand-in. In any other, a failed import is a failure."""
_HARMLESS_CALLS = ("filelock.FileLock", "cardtally.vision.native.photos.PillowCodec")
"""Every store of games is given these."""
_ALSO_LACKING = (
    "Absent",
    ".onnx",
    "does not support processes",
    "can't start new thread",
    "stack switching not supported",
)
"""Words of other errors that say the same as a stand-in's."""


class Absent(ModuleType):
    """Stands in for a module, and for anything in it."""

    def __getattr__(self, name):
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Absent(f"{self.__name__}.{name}")

    def _skip(self, *_):
        pytest.skip(f"needs {self.__name__}", allow_module_level=True)

    def __call__(self, *_, **__):
        # Hypothesis has a compiled core. Its tests drop out, but the others in their file stay.
        decorating = "hypothesis" in self.__name__ and "PYTEST_CURRENT_TEST" not in os.environ
        if not (decorating or self.__name__ in _HARMLESS_CALLS):
            self._skip()
        return self

    __iter__ = __getitem__ = __truediv__ = __mro_entries__ = _skip

    def __or__(self, _):
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


class StandIns:
    """The last finder that `import` asks."""

    def find_spec(self, name, *_):
        frame = sys._getframe(1)
        while "importlib" in frame.f_globals["__name__"]:
            frame = frame.f_back
        if frame.f_globals["__name__"].startswith(_MAY_LACK):
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        return Absent(spec.name)

    def exec_module(self, _):
        pass


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and any(words in str(call.excinfo.value) for words in _ALSO_LACKING):
        report.outcome, report.longrepr = "skipped", (item.nodeid, 0, str(call.excinfo.value))
    return report


def main(*arguments):
    sys.modules["benchmarks"] = Absent("benchmarks")
    sys.modules["benchmarks"].__path__ = []
    sys.meta_path.append(StandIns())
    options = ["-m", "not slow and not training", "--capture=sys", "--assert=plain"]
    options += ["--quiet", "--tb=short", "-rfE", "--disable-warnings"]
    for plugin in ("cacheprovider", "faulthandler", "debugging", "doctest"):
        options += ["-p", f"no:{plugin}"]
    return pytest.main([*options, *arguments], plugins=[sys.modules[__name__]])
