"""What an author does to one prompt."""

import secrets
from dataclasses import replace

from django.db import transaction
from django.db.models import ProtectedError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from feedback.actions import prompt_media
from feedback.actions.files import delete_when_unused, delete_with_files
from feedback.actions.prompt_changes import change_to, content_of
from feedback.actions.prompt_storing import store_changes
from feedback.models import Attempt, Prompt, PromptVersion, User
from scoring.errors import InputError
from scoring.prompt_sets.content import LONGEST, PromptContent


def add_prompt(author: User, content: PromptContent) -> Prompt:
    # With a random ending, so that a file of prompts never replaces this one by chance.
    slug = f"{slugify(content.title)[:60] or 'prompt'}-{secrets.token_hex(3)}"
    return store_changes([change_to(replace(content, id=slug))], author)[0]


def save_prompt(version: PromptVersion, content: PromptContent) -> None:
    store_changes([change_to(content, version)], version.prompt.owner)


def set_status(prompt: Prompt, status: Prompt.Status) -> None:
    version = prompt.current_version()
    save_prompt(version, replace(content_of(version), status=status))


def duplicate(prompt: Prompt, author: User) -> Prompt:
    content = content_of(prompt.current_version())
    title = _("Copy of %(title)s") % {"title": content.title}
    return add_prompt(
        author, replace(content, title=title[: LONGEST["title"]], status=Prompt.Status.DRAFT, shared=False)
    )


def can_be_deleted(prompt: Prompt) -> bool:
    """The school's prompts are only archived, as the next upgrade would bring back one from the bank."""
    answered = Attempt.objects.filter(version__prompt=prompt).exclude(learner=prompt.owner_id)
    return prompt.owner_id is not None and not prompt.assigned.exists() and not answered.exists()


@transaction.atomic
def delete_prompt(prompt: Prompt) -> None:
    refusal = InputError(_("This prompt has been assigned or answered, or is the school’s. Archive it instead."))
    if not can_be_deleted(prompt):
        raise refusal
    delete_when_unused(name for version in prompt.versions.all() for name in prompt_media.files_of(version))
    own_tries = Attempt.objects.filter(version__prompt=prompt, learner=prompt.owner_id)
    delete_with_files(own_tries)
    try:
        prompt.delete()
    except ProtectedError as error:
        raise refusal from error
