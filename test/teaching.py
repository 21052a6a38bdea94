"""Runs `roadseg teach` as a user does, and works its page in headless Chromium."""

import json
import re
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

PATIENCE = 60
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Server:
    def __init__(self, *arguments, cwd=None):
        command = [sys.executable, "-m", "roadseg_ros.cli", "teach", "--port=0", "--no-browser"]
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=cwd,
        )
        self.output, self.url = "", None
        for line in self.process.stdout:
            self.output += line
            if found := re.search(r"Teach at (\S+)", line):
                self.url = found[1]
                break
        else:
            self.stop()

    def __enter__(self):
        assert self.url, self.output
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.output, self.output

    def stop(self, how=signal.SIGINT):
        if self.url:
            self.process.send_signal(how)
        if not self.process.stdout.closed:
            try:
                self.output += self.process.communicate(timeout=PATIENCE)[0]
            finally:
                self.process.kill()
        return self.process.returncode

    def request(self, path, body=None, **headers):
        """The status, the body and the headers. A dict is sent as JSON."""
        data = json.dumps({"tab": "test", **body}).encode() if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json", **headers}
        request = urllib.request.Request(self.url + path, data, headers)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=PATIENCE) as reply:
                return reply.status, reply.read(), reply.headers
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read(), refusal.headers

    def state(self):
        return json.loads(self.request("api/state")[1])


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("the page's tests need Chromium on the PATH")
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=OFFLINE)
        yield browser
        browser.close()


class Tab:
    """Positions are in pixels of the frame, whose size is `size`."""

    def __init__(self, browser, url, size, **options):
        self.size, self.url, self.faults, self.requests = size, url, [], []
        self.page = browser.new_page(**{"viewport": {"width": 1100, "height": 700}, **options})
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)

    def __enter__(self):
        self.page.wait_for_selector("#picture[data-index]")
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.faults
        assert all(url.startswith(self.url) for url in self.requests)

    def shown(self, fact):
        return int(self.page.get_attribute("#picture", f"data-{fact}"))

    def wait_for(self, fact, value):
        self.page.wait_for_selector(f'#picture[data-{fact}="{value}"]')

    @contextmanager
    def editing(self):
        """Ends once the picture shows the edit."""
        revision = self.shown("revision")
        yield
        self.wait_for("revision", revision + 1)

    def on_screen(self, x, y):
        bounds = self.page.locator("#sketch").bounding_box()
        scale = min(bounds["width"] / self.size[0], bounds["height"] / self.size[1])
        left = bounds["x"] + (bounds["width"] - scale * self.size[0]) / 2
        top = bounds["y"] + (bounds["height"] - scale * self.size[1]) / 2
        return left + scale * x, top + scale * y

    def press_along(self, *points, button="left"):
        self.page.mouse.move(*self.on_screen(*points[0]))
        self.page.mouse.down(button=button)
        for point in points[1:]:
            self.page.mouse.move(*self.on_screen(*point), steps=2)

    def drag(self, *points, shift=False):
        with self.editing():
            if shift:
                self.page.keyboard.down("Shift")
            self.press_along(*points)
            self.page.mouse.up()
            self.page.keyboard.up("Shift")

    def box(self, box, shift=False):
        x, y, width, height = box
        self.drag((x, y), (x + width, y + height), shift=shift)

    def picture(self):
        """BGR, as it is on the canvas."""
        address = self.page.locator("#picture").evaluate("canvas => canvas.toDataURL()")
        with urllib.request.urlopen(address) as data:
            return cv2.imdecode(np.frombuffer(data.read(), np.uint8), cv2.IMREAD_COLOR)

    def _note(self, message):
        # The browser logs each refusal by the server, which the page shows and tests provoke.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)
