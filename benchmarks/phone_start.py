"""From opening the phone app to the example's value, beside the commits or built sites named.

Each visit starts the browser anew. The sites take turns, so a busy machine slows them alike.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from playwright.sync_api import BrowserContext, sync_playwright

from benchmarks.browser import Bench, watching
from benchmarks.material import ROOT
from tests.sites import Host, built_site

_TURNS = 5
_SETTLING_MILLISECONDS = 2000
_TRY_THE_EXAMPLE = """window.valueShown = new Promise((resolve) => {
  let tapped = false;
  new MutationObserver(() => {
    const buttons = [...document.querySelectorAll("button")];
    const example = buttons.find((each) => each.textContent.includes("Try an example"));
    if (example && !tapped) {
      tapped = true;
      example.click();
    }
    if (/[0-9]/.test(document.querySelector("output")?.textContent)) resolve(performance.now());
  }).observe(document, { childList: true, subtree: true, characterData: true });
});"""


class Visit(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_megabytes: float
    """Until the site is kept for offline use, and a little longer."""


def _processor_seconds() -> float:
    """Of all the browser's processes."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in process.name():
                total += sum(process.cpu_times()[:4])
    return total


def _visit(context: BrowserContext, url: str) -> Visit:
    page = context.new_page()
    page.add_init_script(_TRY_THE_EXAMPLE)
    page.wait_for_timeout(2000)  # for the browser's own start
    with watching() as samples:
        before = _processor_seconds()
        page.goto(url, wait_until="commit")
        milliseconds = page.evaluate("valueShown")
        used = _processor_seconds() - before
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        page.wait_for_timeout(_SETTLING_MILLISECONDS)
    page.close()
    return Visit(milliseconds / 1000, used, max(samples))


@contextmanager
def _hosted(name: str | None) -> Iterator[Host]:
    """A built site's folder, a commit, or with no name this checkout."""
    with tempfile.TemporaryDirectory() as temporary:
        source, site = Path(temporary), Path(temporary, "site")
        if name is None:
            built_site(site)
        elif Path(name).is_dir():
            site = Path(name)
        else:
            tar = subprocess.check_output(["git", "archive", name], cwd=ROOT)
            subprocess.run(["tar", "x"], input=tar, cwd=source, check=True)
            (source / "node_modules").symlink_to(ROOT / "node_modules")
            build = [sys.executable, "-m", "cardtally.phone.build", site]
            subprocess.run(build, cwd=source, check=True)
        host = Host(site).start()
        yield host
        host.stop()


def main(others: list[str]) -> None:
    with ExitStack() as stack, sync_playwright() as playwright:
        hosts = {name or "now": stack.enter_context(_hosted(name)) for name in (None, *others)}
        visits: dict[tuple[str, str], list[Visit]] = {}
        for _ in range(_TURNS):
            for name, host in hosts.items():
                with tempfile.TemporaryDirectory() as profile:
                    for kind in ("First", "Repeat"):
                        with Bench(playwright, host).browser(profile=profile) as context:
                            visit = _visit(context, host.url)
                        visits.setdefault((kind, name), []).append(visit)
    print("| Median | Seconds | Processor seconds | The tab's private MB, at most |")
    for (kind, name), measured in sorted(visits.items()):
        seconds, processor, megabytes = np.median(measured, axis=0)
        print(f"| {kind} visit, {name} | {seconds:.1f} | {processor:.1f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main(sys.argv[1:] or ["e35af6b"])
