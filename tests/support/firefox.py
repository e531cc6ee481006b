"""The system's Firefox, driven over WebDriver BiDi. Playwright drives only its own patched build."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.programs import eventually, program

PREFERENCES = {
    "media.navigator.streams.fake": True,  # A microphone that plays a tone.
    "media.navigator.permission.disabled": True,
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def set_cookie(self, domain, name, value):
        cookie = {"domain": domain, "name": name, "value": {"type": "string", "value": value}}
        self._send("storage.setCookie", cookie=cookie)

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        """None while one page gives way to the next."""
        target = {"context": self._tab}
        try:
            reply = self._send(
                "script.evaluate", expression=expression, target=target, awaitPromise=False, userActivation=True
            )
        except ConnectionAbortedError:
            return None
        return reply.get("result", {}).get("value")

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        eventually(lambda: self.evaluate(f"{element}?.checkVisibility()"))
        self.evaluate(f"{element}.click()")

    def _send(self, method, **params):
        command_id = next(self._ids)
        self._socket.send(json.dumps({"id": command_id, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(120))).get("id") != command_id:
            pass
        if reply["type"] == "error":
            raise ConnectionAbortedError(reply["message"])
        return reply["result"]


@contextmanager
def firefox(profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program("firefox-esr", "firefox"), "--headless", "--remote-debugging-port=0", "--profile", profile]
    announcement = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = json.loads(eventually(lambda: announcement.exists() and announcement.read_text(), within_s=180))
            with connect(f"ws://127.0.0.1:{address['ws_port']}/session", proxy=None, open_timeout=60) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
