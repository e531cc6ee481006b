"""A learner's browser, reduced to the requests that it makes."""

import json
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPResponse
from typing import Any

from websockets.sync.client import connect

HOST = "127.0.0.1"
CSRF_TOKEN = "0" * 32  # Django asks only that the header match the cookie.
PATIENCE_S = 900
WAITING = ("recording", "queued", "analysing")


@dataclass(frozen=True)
class Outcome:
    stopped_at: float  # By time.monotonic().
    answered_at: float
    status: dict[str, Any]

    @property
    def wait_s(self) -> float:
        return self.answered_at - self.stopped_at

    @property
    def transcript(self) -> str:
        if "result" not in self.status:
            raise RuntimeError(f"An answer got no feedback, so there is nothing to time: {self.status}")
        return str(self.status["result"]["transcript"])


@dataclass
class Learner:
    port: int
    session: str
    chunk_times_s: list[float] = field(default_factory=list)

    @property
    def cookies(self) -> str:
        return f"sessionid={self.session}; csrftoken={CSRF_TOKEN}"

    def request(
        self, method: str, path: str, body: bytes = b"", content_type: str = "application/octet-stream"
    ) -> tuple[HTTPResponse, bytes]:
        connection = HTTPConnection(HOST, self.port, timeout=PATIENCE_S)
        try:
            headers = {"Cookie": self.cookies, "X-CSRFToken": CSRF_TOKEN, "Content-Type": content_type}
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        if response.status >= 400:
            raise ConnectionError(f"{method} {path} got {response.status}: {content[:200]!r}")
        return response, content

    def start(self, prompt_id: str) -> str:
        """The new attempt's path."""
        return str(self.request("POST", f"/prompts/{prompt_id}/start/")[0].headers["Location"])

    def speak(self, attempt: str, chunks: Sequence[tuple[float, bytes]], began_at: float) -> Outcome:
        """Send each chunk when its time comes. The wait includes sending the last one, as it does in a browser."""
        take = f"{attempt}takes/{uuid.uuid4()}/"
        for number, (time_s, data) in enumerate(chunks):
            time.sleep(max(0.0, began_at + time_s - time.monotonic()))
            sent_at = time.monotonic()
            self.request("POST", f"{take}chunks/{number}/", data)
            self.chunk_times_s.append(time.monotonic() - sent_at)
        self.request("POST", f"{take}stop/{len(chunks)}/")
        return self._outcome(attempt, stopped_at=began_at + chunks[-1][0])

    def upload(self, attempt: str, file: bytes) -> Outcome:
        boundary, began_at = uuid.uuid4().hex, time.monotonic()
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="recording"; filename="answer"\r\n\r\n'
        body = head.encode() + file + f"\r\n--{boundary}--\r\n".encode()
        self.request("POST", f"{attempt}upload/", body, f"multipart/form-data; boundary={boundary}")
        return self._outcome(attempt, stopped_at=began_at)

    def _outcome(self, attempt: str, stopped_at: float) -> Outcome:
        address = f"{HOST}:{self.port}"
        with connect(
            f"ws://{address}/sockets{attempt}",
            additional_headers={"Cookie": self.cookies, "Origin": f"http://{address}"},
            proxy=None,
        ) as socket:
            while (status := json.loads(socket.recv(PATIENCE_S)))["state"] in WAITING:
                pass
            return Outcome(stopped_at, time.monotonic(), status)
