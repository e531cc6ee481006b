"""The environment variables that an operator may set, checked and put into the shapes that Django wants."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal

from scoring.errors import InputError

# These say how to compute, not where a school's data is or who can reach it.
HARMLESS = ("RECOUNT_MODELS_DIR", "RECOUNT_WHISPER_", "RECOUNT_TIME_ZONE")
S3_OPTIONS = {
    "RECOUNT_S3_ENDPOINT": "endpoint_url",
    "RECOUNT_S3_BUCKET": "bucket_name",
    "RECOUNT_S3_ACCESS_KEY": "access_key",
    "RECOUNT_S3_SECRET_KEY": "secret_key",
}
SQLITE_PRAGMAS = (
    "PRAGMA journal_mode=WAL;"
    "PRAGMA synchronous=FULL;"  # What has been acknowledged survives a power cut.
    "PRAGMA secure_delete=ON;"  # What has been erased does not linger in free pages.
    "PRAGMA journal_size_limit=16000000"
)


def isolated(data_dir: Path) -> dict[str, str]:
    """The environment for a separate installation in this folder, which can touch nothing of the real one."""
    kept = [name for name in os.environ if name.startswith(HARMLESS) or not name.startswith(("RECOUNT_", "DJANGO_"))]
    return {name: os.environ[name] for name in kept} | {"RECOUNT_DATA_DIR": str(data_dir)}


def database(data_dir: Path) -> dict[str, Any]:
    url = _url("RECOUNT_DATABASE_URL", ("postgresql", "postgres"), "postgresql://user:password@host/recount")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data_dir / "recount.sqlite3",
            # A deferred transaction that starts to write fails at once, whatever the timeout.
            "OPTIONS": {"init_command": SQLITE_PRAGMAS, "transaction_mode": "IMMEDIATE", "timeout": 30},
        }
    import dj_database_url

    parsed = dj_database_url.parse(url, conn_health_checks=True)
    if not parsed["NAME"]:
        raise InputError("RECOUNT_DATABASE_URL must end with the database's name, such as /recount.")
    return {**parsed, "OPTIONS": {"connect_timeout": 5, **parsed.get("OPTIONS", {})}}


def redis_url() -> str:
    return _url("RECOUNT_REDIS_URL", ("redis", "rediss"), "redis://:password@host:6379/0")


def public_url() -> str:
    url = _url("RECOUNT_PUBLIC_URL", ("https",), "https://recount.example.org").rstrip("/")
    if url and (urlsplit(url).path or not urlsplit(url).hostname):
        raise InputError("RECOUNT_PUBLIC_URL must be a name of its own with no path, like https://recount.example.org.")
    return url


def storage() -> dict[str, Any]:
    missing = [name for name in S3_OPTIONS if not os.environ.get(name)]
    if len(missing) == len(S3_OPTIONS):
        return {"BACKEND": "feedback.storage.DurableStorage"}
    if missing:  # The S3 library would fill the gaps by asking Amazon's servers.
        raise InputError(f"S3 storage also needs {' and '.join(missing)}.")
    _url("RECOUNT_S3_ENDPOINT", ("https", "http"), "https://s3.example.org")
    options = {option: os.environ[name] for name, option in S3_OPTIONS.items()}
    region = os.environ.get("RECOUNT_S3_REGION") or "us-east-1"
    return {"BACKEND": "feedback.bucket.BucketStorage", "OPTIONS": options | {"region_name": region}}


def time_zone() -> str:
    name = os.environ.get("RECOUNT_TIME_ZONE") or tzlocal.get_localzone_name() or "UTC"
    try:
        return ZoneInfo(name).key
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise InputError(f"There is no time zone {name}. Set RECOUNT_TIME_ZONE to one like Europe/Madrid.") from None


def _url(name: str, schemes: tuple[str, ...], example: str) -> str:
    url = os.environ.get(name, "").strip()
    try:
        parts = urlsplit(url)
        if not url or (parts.scheme in schemes and parts.port != 0):
            return url
    except ValueError:
        pass
    # The value is left out of the message, because it may hold a password.
    raise InputError(f"{name} must look like {example}. Write any of / ? # @ in a password as %2F %3F %23 %40.")
