"""Rows as lines of JSON, the same from either database.

Django's own serialisers round times to milliseconds, and read only into the newest models.
"""

import base64
import json
from collections.abc import Collection, Iterator
from datetime import date, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import models

from feedback.ownership import Rows


def as_lines(rows: Rows, without: Collection[str] = ()) -> Iterator[bytes]:
    columns = [field.attname for field in rows.model._meta.concrete_fields if field.name not in without]
    for row in rows.order_by("pk").values(*columns).iterator(chunk_size=200):
        yield json.dumps(row, default=_as_text, ensure_ascii=False).encode(errors="replace") + b"\n"


def from_line(model: type[models.Model], line: bytes) -> models.Model:
    row = json.loads(line)
    if rb"\u0000" in line:
        row = _without_nul(row)
    return model(**{field.attname: _parsed(field, row[field.attname]) for field in model._meta.concrete_fields})


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | Decimal):
        return str(value)
    raise TypeError(f"A {type(value).__name__} cannot be archived.")


def _parsed(field: models.Field[Any, Any], value: Any) -> Any:
    return value if value is None or isinstance(field, models.JSONField) else field.to_python(value)


def _without_nul(value: Any) -> Any:
    """SQLite stores this character, which nobody can type or see, and PostgreSQL refuses it."""
    if isinstance(value, dict):
        return {_without_nul(key): _without_nul(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_nul(part) for part in value]
    return value.replace("\0", "") if isinstance(value, str) else value
