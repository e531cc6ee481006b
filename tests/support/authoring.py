"""What an author does, through the pages."""

from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from feedback.actions import prompt_work
from feedback.actions.prompt_changes import content_of
from feedback.models import Prompt, PromptJob
from scoring.script import script_sentences
from scoring.script_times import Timing
from scoring.speech import narration
from tests.support.cast import signed_in
from tests.support.doubles import FixedTranscriber, QuotingDetector
from tests.support.prompt_files import mp3


def stored(prompt):
    return content_of(Prompt.objects.get(id=prompt.id).current_version())


def form_data(points, **fields):
    """Each point is its text, or its fields."""
    data = {"question": "Why do bees matter?", "prepare_s": 30, "speak_s": 60, "revision": 0}
    data |= {"points-TOTAL_FORMS": len(points), "points-INITIAL_FORMS": 0}
    for index, point in enumerate(points):
        parts = point if isinstance(point, dict) else {"text": point}
        data |= {f"points-{index}-{part}": value for part, value in parts.items()}
    return data | {k: SimpleUploadedFile("file", v) if isinstance(v, bytes) else v for k, v in fields.items()}


def write(author, points=("Bees carry pollen",), **fields):
    response = signed_in(author).post(reverse("new_prompt"), form_data(points, **fields))
    assert response.status_code == 302, response.context["form"].errors
    return author.prompts.latest("created_at")


def points_of(prompt):
    return [vars(point).copy() for point in stored(prompt).key_points]


def edit(author, prompt, points=None, **fields):
    """Opens the editor, changes these fields, and saves."""
    client, address = signed_in(author), reverse("edit_prompt", args=[prompt.id])
    shown = {name: value for name, value in client.get(address).context["form"].initial.items() if value is not None}
    del shown["key_points"]
    return client.post(address, form_data(points or points_of(prompt), **shown | fields))


def do_jobs(heard=""):
    """Be both workers until no job is left."""
    with patch.object(narration, "narrate", _hum):
        while PromptJob.objects.filter(state=PromptJob.State.WAITING).exists():
            prompt_work.check_prompts(FixedTranscriber(heard), QuotingDetector())
            prompt_work.work_on_prompts(lambda: FixedTranscriber(heard), QuotingDetector)


def _hum(script):
    """In place of Piper: a second for each sentence."""
    timings = tuple(Timing(s.start, s.end, at, at + 1) for at, s in enumerate(script_sentences(script)))
    return narration.Narrated(mp3(len(timings)), len(timings), timings)
