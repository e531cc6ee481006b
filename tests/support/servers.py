"""Two kinds of server for browsers to visit."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import uvicorn

from tests.support.programs import eventually, free_port

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


@pytest.fixture(scope="session")
def web_server():
    listener = socket.create_server(("127.0.0.1", 0))
    config = uvicorn.Config("feedback.asgi:application", lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    eventually(lambda: server.started)
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()


@pytest.fixture
def site(web_server, transactional_db):
    """The address of the real web server on the test database. It has no worker: call `doubles.work`."""
    return web_server


def product_environment(data_dir, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
    return inherited | {"RECOUNT_DATA_DIR": str(data_dir)} | settings


@contextmanager
def installation(data_dir, command=(*MANAGE, "serve"), **settings):
    """All of Recount as a user starts it, with the real broker, workers and models. Ctrl-C must stop all of it."""
    port = free_port()
    environment = product_environment(data_dir, **settings)
    with subprocess.Popen(
        [*command, f"--port={port}"], env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            link = next(found[0] for line in process.stdout if (found := re.search(r"https?://\S+", line)))
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}", link=link, process=psutil.Process(process.pid))
        finally:
            family = psutil.Process(process.pid).children(recursive=True)
            os.killpg(process.pid, signal.SIGINT)
            process.wait(60)
    assert process.returncode == 0
    eventually(lambda: not any(map(_is_alive, family)), within_s=10)


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
