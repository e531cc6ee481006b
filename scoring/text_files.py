"""Bytes to text, for every file that a person saved."""

import re
from pathlib import Path

import chardet

from scoring.errors import InputError

MAX_TEXT_FILE_BYTES = 1024 * 1024


def read_text(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("The file is not plain text. Save it as text, in UTF-8.")
    return data.decode(encoding, errors="replace")


def read_text_file(path: Path) -> str:
    """A prompt or a typed answer, with every kind of line ending as a new line."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_FILE_BYTES + 1)
        if len(data) > MAX_TEXT_FILE_BYTES:
            raise InputError(f"The file is larger than {MAX_TEXT_FILE_BYTES // 1024**2} MB.")
        return re.sub(r"\r\n?", "\n", read_text(data))
    except OSError as error:
        raise InputError(f"{path}: The file cannot be opened: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
