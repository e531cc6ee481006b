"""Storing prompts' audio and pictures. A file is named after its bytes, so versions and prompts share it."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from feedback.models import PromptVersion
from scoring.prompt_sets.media import Media


def stored_media(name: str, given_digest: str = "", duration_s: float = 0) -> Media | None:
    def read() -> bytes:
        with default_storage.open(name) as file:
            return bytes(file.read())

    return Media(name, read, given_digest, duration_s) if name else None


def store(name: str, data: bytes) -> None:
    if default_storage.exists(name):
        if default_storage.size(name) == len(data):
            return
        default_storage.delete(name)  # Cut short by a crash.
    if (twin := default_storage.save(name, ContentFile(data))) != name:
        default_storage.delete(twin)  # Someone else stored the same bytes at the same moment.


def files_of(version: PromptVersion) -> list[str]:
    narration = getattr(version, "narration", None)
    return [str(file) for file in (version.audio, version.picture, narration and narration.audio) if file]
