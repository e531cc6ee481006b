import csv
import io
import json
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, models
from django.urls import reverse
from django.utils import timezone

from feedback.actions import erasure, recordings
from feedback.actions.files import delete_pending
from feedback.models import Attempt, AuditEntry, Classroom, Prompt, Review, User
from feedback.tasks.operations import tidy
from tests.support.cast import make_class, make_prompt, signed_in
from tests.support.school import PUPILS_SECRETS, all_files, all_rows, contents_of, school_models

# A table that does not hang on a person must be here, with the reason why it holds nothing of theirs.
IMPERSONAL = {
    "the school's arrangements": ["Classroom", "Assignment", "AssignedPrompt", "Retention"],
    "teaching material, erased or left to the school with its prompt": [
        "Prompt", "PromptVersion", "KeyPoint", "Wording", "Narration", "SourceLink", "ListeningTranscript",
    ],
    "people are links that an erasure empties": ["AuditEntry"],
    "pooled, and fitted afresh after an erasure": ["Fit"],
    "trained from a file that the school chose": ["SchoolWeights"],
    "digests and the names of computers and files": ["Tally", "Heartbeat", "PendingDeletion"],
}  # fmt: skip

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def personal_models():
    found = {User}
    for _ in school_models():
        found |= {
            model
            for model in school_models()
            for field in model._meta.fields
            if field.related_model in found and field.remote_field.on_delete is models.CASCADE
        }
    return found


def as_text(rows):
    return json.dumps(rows, ensure_ascii=False)


def download(user, name, subject):
    response = signed_in(user).post(reverse(name, args=[subject.id]))
    assert response.status_code == 200
    return io.BytesIO(b"".join(response))


def erase(school, name, subject, typed):
    return signed_in(school.administrator).post(reverse(name, args=[subject.id]), {"name": typed})


def test_every_table_hangs_on_a_person_or_is_known_to_be_impersonal():
    others = {model.__name__ for model in set(school_models()) - personal_models()}
    assert others == {name for names in IMPERSONAL.values() for name in names}


def test_an_export_holds_all_that_erasure_removes_and_erasure_leaves_no_trace(school):
    default_storage.save(f"recordings/{school.unfinished.id}", ContentFile(b"left by a crash"))
    pupils_browser = signed_in(school.pupil)
    exported = download(school.administrator, "export_person_data", school.pupil)
    teachers_rows, _ = contents_of(download(school.administrator, "export_person_data", school.teacher))
    rows, files = contents_of(exported)
    assert set(rows) | set(teachers_rows) >= {model._meta.model_name for model in personal_models()}
    assert all(secret in as_text(rows) for secret in PUPILS_SECRETS)
    assert str(school.classmate.id) not in as_text(rows)
    assert school.pupil.password not in as_text(rows) and "c" * 64 not in as_text(rows)
    first = next(csv.DictReader(io.StringIO(ZipFile(exported).read("attempts.csv").decode("utf-8-sig"))))
    assert (first["rating"], first["comment"]) == ("3", "Well told, Zoë")
    assert "pollination" in first["transcript"] and first["audio"].removeprefix("files/") in files

    rows_before, files_before = all_rows(), all_files()
    assert "Nothing has been erased" in erase(school, "person_data", school.pupil, "classmate").text
    assert erase(school, "person_data", school.pupil, " Zoe.Wang ").status_code == 302
    left = all_rows()
    for model in personal_models():
        table = model._meta.model_name
        gone = {row["id"] for row in rows_before[table]} - {row["id"] for row in left[table]}
        assert gone == {row["id"] for row in rows.get(table, [])}, table
    assert set(files_before) - set(all_files()) == {*files, f"recordings/{school.unfinished.id}"}
    traces = [*PUPILS_SECRETS, *(str(each.id) for each in (school.pupil, school.attempt, school.practice))]
    assert [trace for trace in traces if trace in as_text(left)] == []
    assert not Session.objects.filter(pk=pupils_browser.session.session_key).exists()
    assert AuditEntry.objects.filter(event="erasure", actor=school.administrator).count() == 1
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored = b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*"))
        assert [secret for secret in PUPILS_SECRETS if secret.encode() in stored] == []


def test_erasing_a_teacher_keeps_learners_work_and_what_it_rests_on(school):
    unused = make_prompt(school.teacher, question="A private draft")
    unused.current_version().picture.save("private.png", ContentFile(b"a picture"))
    erasure.erase_person(school.administrator, school.teacher)
    assert list(Prompt.objects.values_list("id", "owner", "shared")) == [(school.prompt.id, None, False)]
    assert (Review.objects.get().rating, Review.objects.get().teacher) == (3, None)
    assert not any(name.startswith("pictures/") for name in all_files())
    assert b"Well told" in signed_in(school.pupil).get(reverse("attempt", args=[school.attempt.id])).content
    assert "An erased account" in signed_in(school.administrator).get(reverse("audit_log")).text


def test_an_administrator_cannot_erase_themselves(school):
    assert "Ask another administrator" in erase(school, "person_data", school.administrator, "administrator").text
    assert User.objects.filter(id=school.administrator.id).exists()


def test_a_finished_class_goes_with_the_accounts_that_only_it_had(school):
    assert erase(school, "class_data", school.classroom, "Year 9").status_code == 404
    Classroom.objects.update(archived=True)
    User.objects.filter(id=school.classmate.id).update(created_by=school.classroom)
    make_class("Year 10", [school.teacher], [school.classmate])
    rows, files = contents_of(download(school.administrator, "export_class_data", school.classroom))
    assert (len(rows["attempt"]), [row["username"] for row in rows["user"]]) == (4, ["zoe.wang"])
    files_before = all_files()
    assert erase(school, "class_data", school.classroom, "year 9").status_code == 302
    assert set(User.objects.values_list("username", flat=True)) == {"administrator", "teacher", "classmate"}
    assert set(files_before) - set(all_files()) == set(files)
    assert not Attempt.objects.exists()
    assert [trace for trace in [*PUPILS_SECRETS, "Year 9", "Week one"] if trace in as_text(all_rows())] == []


def test_files_that_could_not_be_deleted_at_once_go_later(school, monkeypatch):
    with monkeypatch.context() as outage:
        outage.setattr(default_storage, "delete", lambda name: 1 / 0)
        erasure.erase_person(school.administrator, school.pupil)
    assert school.attempt.recording.name in all_files()
    delete_pending()
    assert school.attempt.recording.name not in all_files()


def test_old_audio_goes_only_when_the_school_has_said_so_twice(school):
    administrator, files = signed_in(school.administrator), all_files()
    Attempt.objects.filter(id=school.attempt.id).update(stopped_at=timezone.now() - timedelta(days=4000))
    administrator.post(reverse("privacy"), {"days": ""})
    assert "1 recording is already older" in administrator.post(reverse("privacy"), {"days": 30}).text
    assert administrator.post(reverse("privacy"), {"days": 3, "confirmed": 30}).status_code == 200
    tidy()
    assert all_files() == files

    assert administrator.post(reverse("privacy"), {"days": 30, "confirmed": 30}).status_code == 302
    tidy()
    assert set(files) - set(all_files()) == {school.attempt.recording.name, school.attempt.playable.name}
    assert AuditEntry.objects.latest("pk").detail == "Recordings more than 30 days old: 1"
    recordings.add_chunk(school.attempt, school.attempt.take, 1, b"from a browser that has only now come back")
    for person, page in ((school.pupil, "attempt"), (school.teacher, "review")):
        client = signed_in(person)
        assert client.get(f"/attempts/{school.attempt.id}/audio/").status_code == 404
        text = client.get(reverse(page, args=[school.attempt.id])).text
        assert "xylophone" in text and f"{school.attempt.id}/audio/" not in text


def test_only_administrators_reach_any_of_it(school):
    Classroom.objects.update(archived=True)
    before = all_rows()["attempt"]
    routes = [(name, []) for name in ("operations", "retry_all", "privacy", "audit_log")]
    routes += [(name, [school.pupil.id]) for name in ("person_data", "export_person_data")]
    routes += [(name, [school.classroom.id]) for name in ("class_data", "export_class_data")]
    for client in map(signed_in, (school.teacher, school.pupil)):
        for name, arguments in routes:
            assert client.post(reverse(name, args=arguments), {"name": "zoe.wang"}).status_code == 404
    assert all_rows()["attempt"] == before
