"""The built-in practice bank."""

import io
from importlib.resources import files

from django.db import transaction

from feedback.actions.prompt_imports import plan_import
from feedback.actions.prompt_storing import store_changes
from feedback.models import Prompt
from scoring.prompt_sets.media import digest_of
from scoring.prompt_sets.reading import read_prompt_set

BANK = files("feedback") / "bank.jsonl"


def install_bank() -> None:
    """Add the bank's prompts, or bring them up to date. One that the school has edited or archived is left alone."""
    data = BANK.read_bytes()
    edition = digest_of(data)
    school = Prompt.objects.filter(owner=None)
    if school.filter(bank_edition=edition).exists():
        return
    entries = read_prompt_set(io.BytesIO(data), BANK.name).entries
    with transaction.atomic():
        edited = set(school.select_for_update().filter(bank_edition="").values_list("slug", flat=True))
        plan = plan_import((entry for entry in entries if entry.content.id not in edited), None)
        store_changes(plan.changes, None, edition)
        school.exclude(bank_edition="").update(bank_edition=edition)
