"""The built-in practice bank."""

import json
from importlib.resources import files

from django.db import transaction

from feedback.models import Prompt


@transaction.atomic
def install_bank() -> None:
    present = set(Prompt.objects.filter(owner=None).values_list("slug", flat=True))
    for row in json.loads((files("feedback") / "bank.json").read_text(encoding="utf-8")):
        if row["id"] in present:
            continue
        prompt = Prompt.objects.create(
            slug=row["id"], title=row["title"], kind=row["kind"], status=Prompt.Status.PUBLISHED, shared=True
        )
        version = prompt.versions.create(**{key: row[key] for key in ("question", "reading", "listening", "sample")})
        for number, text in enumerate(row["key_points"], 1):
            version.wordings.create(key_point=prompt.key_points.create(), number=number, text=text)
