"""Logs say what went wrong and where, and never what a person said, typed or was given as a secret."""

import logging
import re
import traceback

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError

from feedback.outages import is_outage
from scoring.errors import InputError

# Their messages are about the machine. Any other error may quote the data that it met.
QUOTABLE = (OSError, MemoryError, ImportError, OperationalError, InterfaceError, DisallowedHost)
QUOTABLE_PACKAGES = ("billiard", "botocore", "kombu", "redis")
PASSWORD_IN_URL = re.compile(r"(?<=://)[^/\s]*@")
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        error = record.exc_info[1] if record.exc_info else None
        if record.name == "django.request":  # An address can hold a one-time link, so only its pattern is logged.
            match = getattr(getattr(record, "request", None), "resolver_match", None)
            message = f"Error {getattr(record, 'status_code', 500)} at /{match.route if match else '…'}"
        elif record.name == "celery.app.trace" and isinstance(record.args, dict):
            message = f"The task {record.args.get('name')} failed."
        elif error:
            message = message.replace(repr(error), type(error).__name__)
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_clean(message)}"]
        if error and is_outage(error):  # No bug, so no traceback.
            return f"{lines[0]} ({describe(error)}) Run `recount doctor`."
        for cause in _chain(error):
            lines += ["".join(traceback.format_tb(cause.__traceback__)).rstrip(), f"  {describe(cause)}"]
        return "\n".join(filter(None, lines))


def describe(error: BaseException) -> str:
    kind = type(error)
    quotable = isinstance(error, (*QUOTABLE, InputError)) or kind.__module__.startswith(QUOTABLE_PACKAGES)
    return f"{kind.__name__}: {_clean(' '.join(str(error).split()))}" if quotable else kind.__name__


def _clean(text: str) -> str:
    """On one line, so that text cannot pose as another entry or command a terminal."""
    return UNPRINTABLE.sub(lambda found: repr(found[0])[1:-1], PASSWORD_IN_URL.sub("***@", text))


def _chain(error: BaseException | None) -> list[BaseException]:
    """The error and what led to it, earliest first."""
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or error.__context__
    return chain
