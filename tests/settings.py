"""The product's settings, in a throw-away data directory."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("RECOUNT_") and name != "RECOUNT_MODELS_DIR"]:
    del os.environ[name]
os.environ["RECOUNT_DATA_DIR"] = tempfile.mkdtemp(prefix="recount-tests-")
os.environ["RECOUNT_TIME_ZONE"] = "Europe/Madrid"
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread.
atexit.register(shutil.rmtree, os.environ["RECOUNT_DATA_DIR"], ignore_errors=True)

from feedback.settings import *  # noqa: E402, F403
from feedback.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}  # A file, so that a server's threads share it.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
