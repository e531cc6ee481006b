"""The embedded broker: kombu's filesystem transport, in a folder of the data directory."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Path(self.data_folder_out).mkdir(parents=True, exist_ok=True)

    def _put(self, queue: str, payload: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        # kombu writes in place and reads without a lock, so a quick worker can take an empty file and crash on it.
        draft = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4()}"
        draft.write_text(dumps(payload))
        draft.rename(f"{draft}.{queue}.msg")


class Transport(filesystem.Transport):
    Channel = Channel
