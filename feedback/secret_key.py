import os
import secrets
from functools import cache

from filelock import FileLock

from scoring.model_store import data_dir


@cache
def secret_key() -> str:
    """This installation's key, made when it is first needed, so that commands which store nothing make nothing."""
    if given := os.environ.get("RECOUNT_SECRET_KEY"):
        return given
    path = data_dir() / "secret_key"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
