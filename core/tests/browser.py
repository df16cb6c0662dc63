"""Just enough of the WebDriver protocol to read and click a page in headless Chromium."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1200,900"]  # fmt: skip


class Browser:
    def __init__(self, port, capabilities):
        self._port, self._session = port, "/session"
        self._session += (
            "/" + self.send("", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]
        )

    def send(self, path, body, method="POST"):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=120)
        connection.request(method, self._session + path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def evaluate(self, expression):
        return self.send("/execute/sync", {"script": f"return {expression}", "args": []})

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.textContent)"
        )

    def click(self, selector):
        (element,) = self.send("/element", {"using": "css selector", "value": selector}).values()
        self.send(f"/element/{element}/click", {})


@contextmanager
def chromium(profile):
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    options = {
        "binary": program,
        "args": [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * as_root],
    }
    with subprocess.Popen([driver, "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = next(
                int(found[1])
                for line in server.stdout
                if (found := re.search(r"on port ([1-9]\d*)", line))
            )
            browser = Browser(
                port, {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
            )
            try:
                yield browser
            finally:
                browser.send("", {}, "DELETE")
        finally:
            server.terminate()
