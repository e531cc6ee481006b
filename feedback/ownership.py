"""What hangs on what, read from the models themselves, so that no new table can be forgotten."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models import QuerySet

Rows = QuerySet[Any]


def with_dependants(rows: Rows) -> Iterator[Rows]:
    """These rows, and all that deleting them would delete. A table comes once for each path that leads to it."""
    yield rows
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ForeignObjectRel) and relation.on_delete is models.CASCADE:
            children: Rows = relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": rows})
            if children.exists():
                yield from with_dependants(children)


def file_fields(model: type[models.Model]) -> list[models.FileField]:
    return [field for field in model._meta.fields if isinstance(field, models.FileField)]


def file_names(rows: Rows) -> set[str]:
    fields = file_fields(rows.model)
    return {name for field in fields for name in rows.values_list(field.name, flat=True).iterator() if name}
