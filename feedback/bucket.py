from types import SimpleNamespace
from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage

IN_MEMORY_BYTES = 16 * 1024**2


class BucketStorage(S3Storage):  # type: ignore[misc]
    """Files in any S3-compatible store."""

    def __init__(self, **options: Any) -> None:
        config = Config(
            s3={"addressing_style": "path"},
            connect_timeout=3,
            read_timeout=20,
            retries={"mode": "standard", "total_max_attempts": 2},
            # Amazon's newer checksums are refused by many other stores.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(
            file_overwrite=False, use_threads=False, max_memory_size=IN_MEMORY_BYTES, client_config=config, **options
        )
        # The library builds a client for each thread, which is slow, and Django gives each request a new thread.
        self._connections = SimpleNamespace()
