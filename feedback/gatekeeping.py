"""Checks that come before Django, which reads a whole request before it looks at it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

MAX_REQUEST_BYTES = 520 * 1024**2  # Above the limit of every form, so that those can explain their own.

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[..., Awaitable[None]]


@dataclass(frozen=True)
class LimitBody:
    application: Application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        if b"transfer-encoding" in headers:  # Browsers always say how much is coming.
            await _refuse(send, HTTPStatus.LENGTH_REQUIRED, "The request must state its length.")
        elif int(headers.get(b"content-length", 0)) > MAX_REQUEST_BYTES:
            await _refuse(send, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The file is too large.")
        else:
            await self.application(scope, receive, send)


@dataclass(frozen=True)
class SameOrigin:
    """Channels' own check lets in every port of an allowed host, and so any other program on this computer."""

    application: Application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        if urlsplit(headers.get(b"origin", b"")).netloc == headers.get(b"host"):
            await self.application(scope, receive, send)
        else:
            await send({"type": "websocket.close"})


async def _refuse(send: Send, status: HTTPStatus, message: str) -> None:
    headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": message.encode()})
