from feedback.demo import MARKER
from feedback.settings import *  # noqa: F403
from feedback.settings import DATA_DIR, DATABASES, INSTALLED_APPS, PACKAGE_DIR, PAGES_DIR, TEMPLATES
from scoring.errors import InputError

if not (DATA_DIR / MARKER).is_file() or DATABASES["default"]["ENGINE"] != "django.db.backends.sqlite3":
    raise InputError("The demo's settings let anyone in, so they work only through the `demo` command.")

ROOT_URLCONF = "feedback.demo.urls"
INSTALLED_APPS = [*INSTALLED_APPS, "feedback.demo"]
TEMPLATES = [TEMPLATES[0] | {"DIRS": [PACKAGE_DIR / "demo" / "templates", PAGES_DIR / "templates"]}]

# Cookies ignore ports, so the usual names would sign people out of a real installation on this computer.
SESSION_COOKIE_NAME = f"{DATA_DIR.name}-session"
CSRF_COOKIE_NAME = f"{DATA_DIR.name}-csrf"
LANGUAGE_COOKIE_NAME = f"{DATA_DIR.name}-language"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
CSRF_COOKIE_AGE = None
LOGIN_URL = LOGOUT_REDIRECT_URL = "demo"
