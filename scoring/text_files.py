"""Bytes to text, for every file that a person saved."""

import chardet

from scoring.errors import InputError


def read_text(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("The file is not plain text. Save it as text, in UTF-8.")
    return data.decode(encoding, errors="replace")
