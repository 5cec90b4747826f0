"""The phone app, built once and served from loopback, and the browsers that open it."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support import ROOT, Server, absent


def chromium():
    """What Playwright needs to start it."""
    names = (os.environ.get("CARDTALLY_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        absent("no Chromium is on PATH or in CARDTALLY_BROWSER")
    # The machine's own name is no secure context, though here it leads to loopback.
    rules = f"--host-resolver-rules=MAP {Server.NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return {"executable_path": path, "args": [rules, "--disable-quic", "--no-proxy-server"]}


def built_site(folder):
    """CARDTALLY_SITE names one that is built already."""
    from cardtally.phone.build import build

    if given := os.environ.get("CARDTALLY_SITE"):
        return shutil.copytree(given, folder)
    if not (ROOT / "node_modules/pyodide").is_dir():
        absent("the site needs Node.js and `npm ci`")
    build(folder)
    return folder


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(Host.PATH.rstrip("/")))

    def do_GET(self):
        host = self.server.host
        host.asked.append(self.path)
        if any(name in self.path for name in host.stalled):
            host.released.wait(120)
        if not self.path.startswith(Host.PATH) or any(name in self.path for name in host.missing):
            self.send_error(404)
        elif any(name in self.path for name in host.cut):
            with self.send_head() as file:
                self.wfile.write(file.read(100_000))
        else:
            super().do_GET()


class Host:
    """Static files under a path, as GitHub Pages serves them. A restart keeps the port."""

    PATH = "/some/path/"

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.asked, self.missing, self.stalled, self.cut = [], [], [], []
        self.released = threading.Event()

    def start(self):
        handler = partial(_Handler, directory=self.folder)
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), handler)
        self._server.host, self.port = self, self._server.server_port
        self._server.handle_error = lambda *_: None  # a closed tab leaves in mid-answer
        self.url = f"http://127.0.0.1:{self.port}{self.PATH}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def stop(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()
