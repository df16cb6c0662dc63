"""Read, click and print a page in headless Chromium or Firefox, over WebDriver BiDi."""

import base64
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import count
from threading import Thread

import pytest
from websockets.sync.client import connect

CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
# Under remote control Firefox turns off its updates, telemetry and other services by itself.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "media.gmp-manager.updateEnabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c"}
A4_CM = {"width": 21.0, "height": 29.7}
PATIENCE_S = 120


class Browser:
    """One tab. `complaints` are what its page has logged, or been refused by its own policy."""

    def __init__(self, socket):
        self._socket, self._ids, self.complaints = socket, count(), []

    def start(self):
        self._tab = self.send("browsingContext.getTree")["contexts"][0]["context"]
        self.send("session.subscribe", events=["log.entryAdded"], contexts=[self._tab])
        listen = "addEventListener('securitypolicyviolation', e => console.error(e.blockedURI))"
        self.send("script.addPreloadScript", functionDeclaration=f"() => {listen}")
        return self

    def send(self, method, /, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE_S))).get("id") != number:
            if reply.get("method") == "log.entryAdded":
                self.complaints.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, path, width=1200, dark=False):
        self.show(width, dark)
        self.complaints.clear()
        self.send("browsingContext.navigate", context=self._tab, url=path.as_uri(), wait="complete")

    def show(self, width, dark=False):
        self._prefer(dark)
        viewport = {"width": width, "height": 844}
        self.send("browsingContext.setViewport", context=self._tab, viewport=viewport)

    def evaluate(self, expression):
        """Its value, or what it promises."""
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        return json.loads(self._run(script, self._tab)["value"])

    def texts(self, selector):
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map(node => node.textContent.trim().replace(/\\s+/g, ' '))")

    def click(self, selector):
        find = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{find}.scrollIntoView({{block: 'center', inline: 'center'}})")
        node = {"sharedId": self._run(find, self._tab)["sharedId"]}
        move = {"type": "pointerMove", "x": 0, "y": 0}
        move["origin"] = {"type": "element", "element": node}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *presses])

    def press(self, *keys):
        kinds = ("keyDown", "keyUp")
        self._act("key", [{"type": kind, "value": KEYS[key]} for key in keys for kind in kinds])

    def printed(self):
        """The page as a PDF on A4, at its true size."""
        options = {"page": A4_CM, "shrinkToFit": False, "background": True}
        reply = self.send("browsingContext.print", context=self._tab, **options)
        return base64.b64decode(reply["data"])

    def screenshot(self, origin="viewport"):
        reply = self.send("browsingContext.captureScreenshot", context=self._tab, origin=origin)
        return base64.b64decode(reply["data"])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self._tab, actions=[source])

    def _run(self, script, context):
        target = {"context": context}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"]


# The protocol has no command for the colour scheme that both browsers know.
class Chromium(Browser):
    def _prefer(self, dark):
        session = self.send("goog:cdp.getSession", context=self._tab)["session"]
        features = [{"name": "prefers-color-scheme", "value": "dark" if dark else "light"}]
        command = {"method": "Emulation.setEmulatedMedia", "params": {"features": features}}
        self.send("goog:cdp.sendCommand", session=session, **command)


class Firefox(Browser):
    def _prefer(self, dark):
        window = self.send("browsingContext.getTree", **{"moz:scope": "chrome"})["contexts"][0]
        setting = "layout.css.prefers-color-scheme.content-override"
        self._run(f"Services.prefs.setIntPref('{setting}', {int(not dark)})", window["context"])
        self._run("gBrowser.selectedBrowser.focus()", window["context"])  # from the address bar


@contextmanager
def chromium(profile):
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = [*CHROMIUM_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * as_root]
    wanted = {"webSocketUrl": True, "goog:chromeOptions": {"binary": program, "args": flags}}
    with _listening([driver, "--port=0"], r"on port ([1-9]\d*)") as port:
        server = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        server.request("POST", "/session", json.dumps({"capabilities": {"alwaysMatch": wanted}}))
        session = json.load(server.getresponse())["value"]
        try:
            with _socket(port, f"/session/{session['sessionId']}") as socket:
                yield Chromium(socket).start()
        finally:
            server.request("DELETE", f"/session/{session['sessionId']}")
            server.getresponse().read()
            server.close()


@contextmanager
def firefox(profile):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox-esr or firefox on PATH")
    settings = (json.dumps(item)[1:-1] for item in FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(f"user_pref({item});\n" for item in settings))
    command = [program, "--headless", "--no-remote", "--profile", str(profile)]
    command += ["--remote-debugging-port=0", "--remote-allow-system-access"]
    with (
        _listening(command, r"listening on ws://\S+:(\d+)", HOME=str(profile)) as port,
        _socket(port, "/session") as socket,
    ):
        browser = Firefox(socket)
        browser.send("session.new", capabilities={})
        yield browser.start()


@contextmanager
def _listening(command, announcement, **environment):
    """Runs a server, and gives the port that it announces."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as server:
        try:
            port = next(filter(None, (re.search(announcement, line) for line in server.stdout)))[1]
            # A server stalls once its pipe is full.
            Thread(target=server.stdout.read, daemon=True).start()
            yield int(port)
        finally:
            server.terminate()


def _socket(port, path):
    return connect(f"ws://127.0.0.1:{port}{path}", proxy=None, max_size=None, ping_interval=None)
