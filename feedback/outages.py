"""Telling a fault of the machine, which passes, from a fault of the work in hand."""

import errno

from django.db import InterfaceError, OperationalError

OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT)
STORAGE_PACKAGES = ("boto3", "botocore")


def is_outage(error: BaseException) -> bool:
    """The database or the file store is out of reach, or a disk is full."""
    return (
        isinstance(error, OperationalError | InterfaceError)
        or (isinstance(error, OSError) and error.errno in OUT_OF_SPACE)
        or type(error).__module__.startswith(STORAGE_PACKAGES)
    )
