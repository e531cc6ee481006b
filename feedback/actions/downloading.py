"""One attempt as a file to keep: the recording, and the feedback as its learner sees it."""

import io
from zipfile import ZipFile

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify

from feedback.actions import sightings
from feedback.actions.recordings import playable
from feedback.learning.marked_copy import MarkedCopy
from feedback.models import Attempt
from scoring.speech.encoding import PLAYABLE_SUFFIX


def archive_name(attempt: Attempt) -> str:
    title = slugify(attempt.version.prompt.title, allow_unicode=True)[:60]
    return f"{timezone.localtime(attempt.created_at):%Y-%m-%d-%H%M}-{title}.zip"


def archive_of(attempt: Attempt) -> bytes:
    copy = MarkedCopy.of(attempt) if attempt.state == Attempt.State.DONE else None
    if copy:
        sightings.saw_points(attempt.learner, copy.points)
    contents = io.BytesIO()
    with ZipFile(contents, "w") as archive:
        archive.writestr("feedback.txt", render_to_string("learner/download.txt", {"attempt": attempt, "copy": copy}))
        if attempt.has_audio:
            with playable(attempt).open("rb") as file:
                archive.writestr(f"recording{PLAYABLE_SUFFIX}", file.read())
        elif attempt.recording:  # It was never decoded, so its format is not known.
            archive.writestr("recording", attempt.recorded_bytes())
    return contents.getvalue()
