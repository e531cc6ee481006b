"""A small school with a row in every table, and ways to look at all that an installation stores."""

import json
import uuid
from datetime import timedelta
from types import SimpleNamespace
from zipfile import ZipFile

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from feedback import models
from feedback.actions import audit, heartbeats, recordings
from feedback.actions.attempts import start_attempt
from feedback.archives.rows import as_lines
from scoring.speech.decoding import SAMPLE_RATE, decode
from scoring.speech.encoding import playable_copy
from tests.support.cast import MIXED_ANSWER, make_assignment, make_class, make_prompt, make_user
from tests.support.doubles import SPOKEN_ANSWER, timed, work

# Each is in the pupil's data and nowhere else.
PUPILS_SECRETS = ["Zoë 王", "zoe.wang", "zoe@example.org", "xylophone", "my own notes", "Well told, Zoë", "pollination"]


def school_models():
    return list(apps.get_app_config("feedback").get_models(include_auto_created=True))


def short_audio():
    return playable_copy(decode(SPOKEN_ANSWER)[: SAMPLE_RATE // 2])


def marked_attempt(learner, prompt, assignment=None, text=MIXED_ANSWER):
    attempt, take = start_attempt(learner, prompt, assignment), uuid.uuid4()
    recordings.add_chunk(attempt, take, 0, short_audio())
    recordings.stop(attempt, take, 1)
    work(text)
    attempt = models.Attempt.objects.get(id=attempt.id)
    recordings.playable(attempt)
    return attempt


def make_school():
    """When you add a table, give it a row here, and the pupil's if it can be a person's."""
    later = timezone.now() + timedelta(days=3650)
    administrator = make_user("administrator", is_administrator=True)
    teacher = make_user("teacher", is_teacher=True)
    pupil, classmate = make_user("zoe.wang", name="Zoë 王", email="zoe@example.org"), make_user("classmate")
    classroom, prompt = make_class("Year 9", [teacher], [pupil, classmate]), make_prompt(teacher)
    models.User.objects.filter(id=pupil.id).update(created_by=classroom)
    assignment, version = make_assignment(classroom, prompt), prompt.current_version()
    narration = models.Narration(version=version, audio_s=0.5)
    narration.audio.save(f"{uuid.uuid4().hex}.mp3", ContentFile(short_audio()))
    version.jobs.create(kind=models.PromptJob.Kind.TRIAL, author=teacher, answer="A trial", state="done")
    models.ListeningTranscript.objects.create(audio_digest="0" * 64, content=timed("Each spring").as_json())
    teacher.saved_phrases.create(text="Say why.")

    attempt = marked_attempt(pupil, prompt, assignment, f"{MIXED_ANSWER} A xylophone.")
    practice = marked_attempt(pupil, prompt, text=f"A xylophone. {MIXED_ANSWER}")
    classmates = marked_attempt(classmate, prompt, assignment)
    recordings.add_chunk(unfinished := start_attempt(pupil, prompt), uuid.uuid4(), 0, bytes(range(256)))
    models.Attempt.objects.filter(id=attempt.id).update(notes="my own notes")
    models.Measures.objects.update_or_create(transcript=attempt.analysis.transcript, defaults={"done_at": later})
    wording = version.wordings.first()
    review = models.Review.objects.create(attempt=attempt, teacher=teacher, rating=3, comment="Well told, Zoë")
    review.corrections.create(key_point=wording.key_point, verdict="full", stretches=[[0.4, 2.4]])
    review.word_fixes.create(start_s=1.2, end_s=1.6, text="pollination")
    attempt.disputes.create(key_point=wording.key_point, start_s=0.4, end_s=2.4)
    audit.record(teacher, audit.Event.MARK_CHANGED, "Rating: none → 3", attempt=attempt)
    assignment.extensions.create(learner=pupil, due_at=later)
    pupil.sightings.create(version=version, wording=wording, kind=models.Sighting.Kind.HINT)
    pupil.sign_in_codes.create(digest="c" * 64, expires_at=later)

    models.Fit.objects.create(done_at=timezone.now(), problem="Too few ratings.", content_models={"xylophone": 1})
    models.Tally.objects.get_or_create(key="t" * 64, defaults={"ends_at": later})
    models.Retention.objects.create(pk=1, audio_days=3650)
    models.PendingDeletion.objects.create(name="recordings/already-gone")
    models.SchoolWeights.objects.create()
    heartbeats.beat(["answers"])
    models.Heartbeat.objects.update(host="laptop")
    return SimpleNamespace(
        administrator=administrator,
        teacher=teacher,
        pupil=pupil,
        classmate=classmate,
        classroom=classroom,
        prompt=prompt,
        assignment=assignment,
        attempt=attempt,
        practice=practice,
        unfinished=unfinished,
        classmates_attempt=classmates,
    )


def all_rows():
    return {
        model._meta.model_name: [json.loads(line) for line in as_lines(model._base_manager.all())]
        for model in school_models()
    }


def all_files(folder=""):
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return {}
    files = {}
    for name in names:
        with default_storage.open(folder + name) as file:
            files[folder + name] = file.read()
    for inner in folders:
        files |= all_files(f"{folder}{inner}/")
    return files


def contents_of(archive):
    """The rows and the files, in the same shapes as above."""
    with ZipFile(archive) as opened:
        members = {name: opened.read(name) for name in opened.namelist()}
    rows = {
        name.removeprefix("tables/").removesuffix(".jsonl"): [json.loads(line) for line in data.splitlines()]
        for name, data in members.items()
        if name.startswith("tables/")
    }
    return rows, {name.removeprefix("files/"): data for name, data in members.items() if name.startswith("files/")}


def empty_the_store():
    for name in all_files():
        default_storage.delete(name)
