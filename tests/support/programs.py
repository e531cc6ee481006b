import os
import shutil
import socket
import time

import pytest


def unavailable(reason):
    """Skip the test, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, within_s=60):
    deadline = time.monotonic() + within_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result
