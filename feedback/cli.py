"""The `recount` command, which is also `manage.py`."""

import errno
import os
import sys

from django.core.management import execute_from_command_line

from feedback.logs import describe
from feedback.outages import is_outage
from scoring.errors import InputError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedback.settings")
    try:
        execute_from_command_line()
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if is_outage(error) or (isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EROFS)):
            sys.exit(f"Could not store or fetch data ({describe(error)}). Run `recount doctor`.")
        raise
