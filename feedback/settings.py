"""Django's settings. What an operator may change is an environment variable, listed in docs/settings.md."""

from pathlib import Path
from typing import Any

import django_stubs_ext
from django.utils.functional import lazy

from feedback import environment
from feedback.exposure import Exposure
from feedback.secret_key import secret_key
from scoring.model_store import data_dir

django_stubs_ext.monkeypatch()

DATA_DIR = data_dir()
AUTHORITY_DIR = DATA_DIR / "authority"
REDIS_URL = environment.redis_url()
PACKAGE_DIR = Path(__file__).parent
# The wheel carries the pages inside the package; a checkout has them beside it.
PAGES_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

SECRET_KEY = lazy(secret_key, str)()
EXPOSURE = Exposure.recall(DATA_DIR, environment.public_url())
globals().update(EXPOSURE.django_settings())  # Allowed hosts, secure cookies and the like.
ROOT_URLCONF = "feedback.urls"

INSTALLED_APPS = [
    "feedback",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "servestatic",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "feedback.middleware.PrivateHeaders",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "feedback.languages.EnglishForTeachers",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PAGES_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "feedback.templatetags.figures"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

FORM_RENDERER = "feedback.forms.rendering.Renderer"

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"  # Never served as such: every file goes through a view that checks access.
FILE_UPLOAD_PERMISSIONS = 0o600  # The data directory may have been made by someone else, and be open to all.
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES = {
    "default": environment.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [PAGES_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0  # Names carry no hash, so browsers must ask whether a file has changed.

AUTH_USER_MODEL = "feedback.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Spanish"), ("zh-hans", "Simplified Chinese")]
FORMAT_MODULE_PATH = "feedback.formats"
TIME_ZONE = environment.time_zone()

CHANNEL_LAYERS: dict[str, Any] = {}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # The layer blocks on reads for 5 s, which is also redis-py's default timeout.
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 10, "socket_connect_timeout": 1}]},
    }

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "feedback.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Django warns of every 404 and every refused form, which tells an operator nothing.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
