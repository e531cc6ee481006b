"""The product's settings, in a throw-away data directory. With TEST_SIZE=large, on servers of their own."""

import atexit
import os
import tempfile
from contextlib import ExitStack

cleanup = ExitStack()
atexit.register(cleanup.close)

for name in [name for name in os.environ if name.startswith("RECOUNT_") and name != "RECOUNT_MODELS_DIR"]:
    del os.environ[name]
os.environ["RECOUNT_DATA_DIR"] = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="recount-tests-"))
os.environ["RECOUNT_TIME_ZONE"] = "Europe/Madrid"
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread.

servers = {}
if os.environ.pop("TEST_SIZE", "") == "large":
    from benchmarks.services import all_three

    servers = cleanup.enter_context(all_three())
os.environ.update(servers)

from feedback.settings import *  # noqa: E402, F403
from feedback.settings import DATA_DIR, DATABASES  # noqa: E402

for name in servers:  # A process that a test starts is an installation of its own.
    del os.environ[name]
if not servers:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}  # A file, so that threads share it.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
