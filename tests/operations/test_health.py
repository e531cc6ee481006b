import errno
import logging
import sys
import uuid
from datetime import timedelta
from io import StringIO

import pytest
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from feedback.actions import first_administrator, heartbeats, recordings
from feedback.actions.answering import sweep, work_on_answers
from feedback.actions.attempts import start_attempt
from feedback.actions.throttling import Limit
from feedback.exposure import Exposure
from feedback.logs import DiscreetFormatter
from feedback.models import Attempt, Heartbeat, Transcript
from feedback.queues import Queue
from tests.support.cast import MIXED_ANSWER, answer, hand_in, signed_in, spoken_file
from tests.support.doubles import FixedTranscriber, QuotingDetector, work
from tests.support.programs import free_port


def readiness():
    cache.clear()
    response = Client().get(reverse("ready"))
    return response.status_code, {part for part, is_well in response.json().items() if not is_well}


def logged(caplog):
    return "\n".join(map(DiscreetFormatter().format, caplog.records))


def test_readiness_names_the_part_that_is_down(cast):
    assert Client().get(reverse("alive")).json() == {"ok": True}
    heartbeats.beat(list(Queue))
    assert readiness() == (200, set())
    default_storage.delete(hand_in(cast.learner, cast.prompt).recording.name)
    Heartbeat.objects.filter(queue=Queue.ANSWERS).update(seen_at=timezone.now() - timedelta(minutes=1))
    assert readiness() == (503, {"ok", "storage", "workers"})


def test_the_doctor_says_how_to_fix_each_problem(db, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("RECOUNT_MODELS_DIR", str(tmp_path))
    settings.EXPOSURE = Exposure(port=free_port(), cert=str(tmp_path / "gone.pem"), names=("school.test",))
    with pytest.raises(SystemExit, match="1"):
        call_command("doctor", stdout=(output := StringIO()))
    for fix in ("recount download_models", "“recount worker”", "“recount web”", "--cert and --key"):
        assert fix in output.getvalue()
    assert list(tmp_path.iterdir()) == [], "It only looks."


def test_the_administrator_sees_the_queue_and_retries_what_failed(cast):
    marked, failed = answer(cast.learner, cast.prompt), hand_in(cast.classmate, cast.prompt)
    Transcript.objects.update(created_at=marked.stopped_at + timedelta(seconds=2.5))
    Attempt.objects.filter(id=failed.id).update(state=Attempt.State.FAILED, tries=3)
    hand_in(cast.stranger, cast.prompt)
    client = signed_in(cast.administrator)
    page = client.get(reverse("operations"))
    assert (page.context["queue"].waiting, page.context["queue"].median_wait_s) == (1, 2.5)
    assert "Classmate" in page.text and "pollen" not in page.text
    assert client.post(reverse("retry_attempt", args=[marked.id])).status_code == 404
    assert signed_in(cast.teacher).post(reverse("retry_attempt", args=[failed.id])).status_code == 404
    client.post(reverse("retry_attempt", args=[failed.id]))
    work(MIXED_ANSWER)
    assert set(Attempt.objects.values_list("state", flat=True)) == {"done"}


def test_an_outage_of_any_length_fails_no_attempt(cast, monkeypatch, caplog):
    def full(attempt):
        raise OSError(errno.ENOSPC, "No space left on device")

    attempt = hand_in(cast.learner, cast.prompt)
    with monkeypatch.context() as outage:
        outage.setattr(Attempt, "recorded_bytes", full)
        for _ in range(5):
            work_on_answers(FixedTranscriber(MIXED_ANSWER), QuotingDetector())
            Attempt.objects.update(lease_ends_at=timezone.now())
            sweep()
    work(MIXED_ANSWER)
    assert Attempt.objects.get(id=attempt.id).state == "done"
    assert logged(caplog).splitlines()[0].endswith("No space left on device) Run `recount doctor`.")


def test_one_learner_sending_too_much_holds_up_nobody_else(cast, monkeypatch):
    def send(attempt, number, size):
        url = reverse("attempt_chunk", args=[attempt.id, take, number])
        return signed_in(attempt.learner).post(url, bytes(size), content_type="application/octet-stream").status_code

    monkeypatch.setattr(recordings, "MEGABYTES_SENT", Limit("recordings", 2, timedelta(hours=1)))
    take, attempt = uuid.uuid4(), start_attempt(cast.learner, cast.prompt)
    assert [send(attempt, number, 600_000) for number in range(4)] == [204, 204, 204, 429]
    assert send(attempt, 2, 600_000) == 204, "A repeat costs nothing."
    assert send(start_attempt(cast.classmate, cast.prompt), 0, 600_000) == 204
    upload = reverse("attempt_upload", args=[start_attempt(cast.learner, cast.prompt, cast.assignment).id])
    assert "Too many" in signed_in(cast.learner).post(upload, {"recording": spoken_file()}).json()["error"]


def test_an_error_is_logged_without_the_words_that_it_met(cast, caplog):
    class Failing(QuotingDetector):
        def detect(self, question, words, key_points):
            try:
                raise KeyError(words)
            except KeyError as error:
                raise ValueError(" ".join(words)) from error

    attempt = hand_in(cast.learner, cast.prompt)
    work_on_answers(FixedTranscriber(MIXED_ANSWER), Failing())
    assert all(part in logged(caplog) for part in (str(attempt.id), "KeyError", "ValueError", "in detect"))
    assert "pollen" not in logged(caplog)


def test_a_failed_request_is_logged_without_its_one_time_link(db, caplog, monkeypatch):
    token = first_administrator.token()
    monkeypatch.setattr(first_administrator, "accepts", int)
    assert Client(raise_request_exception=False).get(f"/welcome/{token}x/").status_code == 500
    assert "Error 500 at /welcome/<str:token>/" in logged(caplog)
    assert token not in logged(caplog)


def test_a_log_line_holds_no_password_and_cannot_pose_as_two():
    secret = "redis://:" + "hunter2@127.0.0.1:6379/0"
    try:
        raise ConnectionError(secret)
    except ConnectionError:
        record = logging.LogRecord("x", logging.ERROR, "", 0, "%s\nERROR \x1b[2J", (secret,), sys.exc_info())
    text = DiscreetFormatter().format(record)
    assert "hunter2" not in text
    assert text.splitlines()[0].endswith(r"redis://***@127.0.0.1:6379/0\nERROR \x1b[2J")
