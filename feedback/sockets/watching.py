import asyncio
from contextlib import suppress
from typing import Any
from uuid import UUID

from asgiref.sync import sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, connection
from django.http import Http404, HttpRequest

from feedback.models import User

Snapshot = dict[str, Any]

NUDGED_REREAD_S = 2.0  # With a channel layer the timer only covers for lost nudges.


class WatchingConsumer(AsyncJsonWebsocketConsumer):
    """Sends `snapshot()` whenever it differs, and closes when access ends. The route names the `subject_id`."""

    def snapshot(self, user: User, subject_id: UUID) -> Snapshot:
        """The present state, through `feedback.access`."""
        raise NotImplementedError

    def reread_after_s(self, snapshot: Snapshot) -> float:
        return 1.0

    async def websocket_connect(self, message: Any) -> None:
        self._subject_id: UUID = self.scope["url_route"]["kwargs"]["subject_id"]
        self._changed = asyncio.Event()
        self._watcher: asyncio.Task[None] | None = None
        # Joined before the first read, so that no change can fall between the two.
        self.groups = [self._subject_id.hex] if self.channel_layer else []
        await super().websocket_connect(message)

    async def connect(self) -> None:
        if (first := await self._read()) is None:
            await self.close()
            return
        await self.accept()
        self._watcher = asyncio.create_task(self._watch(first))

    async def disconnect(self, code: int) -> None:
        if self._watcher:
            self._watcher.cancel()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Browsers have nothing to say here."""

    async def changed(self, message: object) -> None:
        self._changed.set()

    async def _watch(self, current: Snapshot | None) -> None:
        sent = None
        while current is not None:
            if current != sent:
                await self.send_json(sent := current)
            with suppress(TimeoutError):
                wait_s = NUDGED_REREAD_S if self.channel_layer else self.reread_after_s(current)
                await asyncio.wait_for(self._changed.wait(), wait_s)
            self._changed.clear()
            current = await self._read()
        await self.close()

    # Not `database_sync_to_async`, which would reconnect to the database for every read.
    @sync_to_async
    def _read(self) -> Snapshot | None:
        request = HttpRequest()
        request.session = SessionStore(self.scope["session"].session_key)  # Read afresh: they may have signed out.
        try:
            user = get_user(request)
            return self.snapshot(user, self._subject_id) if isinstance(user, User) else None
        except Http404:
            return None
        except DatabaseError:
            connection.close()  # The browser tries again, and gets a new connection.
            return None
