"""The `recount` command, which is also `manage.py`."""

import os
import sys

from django.core.management import execute_from_command_line

from scoring.errors import InputError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedback.settings")
    try:
        execute_from_command_line()
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
