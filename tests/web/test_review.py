from dataclasses import replace

import pytest
from django.core.management import call_command
from django.urls import reverse

from feedback.actions.analyses import add_analysis
from feedback.actions.prompts import content_of, save_prompt
from feedback.models import Attempt, AuditEntry, Finding, Review
from feedback.results.queue import queue_of
from scoring.keypoints.formats import read_answers
from scoring.pipeline import analyse
from tests.support.cast import FULL_ANSWER, KEY_POINTS, answer, make_user, signed_in
from tests.support.doubles import QuotingDetector, timed
from tests.support.reviewing import Reviewer, flag, key_point, marked, raise_dispute, verdicts

AS_FOUND = ["full", "partial", "wrong", "missing"]


@pytest.fixture
def attempt(cast):
    return answer(cast.learner, cast.prompt, cast.assignment)


@pytest.fixture
def reviewer(cast, attempt):
    return Reviewer(cast.teacher, attempt)


def analyse_again(attempt, transcript=None):
    stored = attempt.transcripts.create(content=transcript.as_json()) if transcript else attempt.transcripts.first()
    version = attempt.version.prompt.current_version()
    add_analysis(stored, version, analyse(version.for_scoring(), stored.load(), QuotingDetector()), "quoting")


def coverage(attempt):
    return Attempt.objects.get(id=attempt.id).coverage


def test_a_changed_verdict_changes_the_mark_and_is_logged(attempt, reviewer):
    reviewer.change("verdict", 2, verdict="full")

    assert coverage(attempt) == 0.5
    assert marked(attempt).points[1].quote == "farmers rent"
    assert [entry.detail for entry in AuditEntry.objects.all()] == ["Key point 2: partial → full"]


def test_a_missing_point_has_no_words_and_gets_them_back_with_its_credit(attempt, reviewer):
    reviewer.change("verdict", 1, verdict="missing")
    assert marked(attempt).points[0].spans == ()

    reviewer.change("verdict", 1, verdict="partial")
    assert marked(attempt).points[0].quote == "bees carry pollen between flowers."


def test_selected_words_replace_a_span_or_join_it(attempt, reviewer):
    reviewer.change("span", 4, start=16, end=18)
    reviewer.change("add_span", 4, start=17, end=19)
    reviewer.change("add_span", 4, start=0, end=1)
    reviewer.change("span", 2, start=7, end=10)

    points = marked(attempt).points
    assert (points[3].verdict, points[3].quote) == ("full", "First, … That is all.")
    assert (points[1].verdict, points[1].quote) == ("partial", "farmers rent something.")


def test_a_word_can_be_fixed_twice_and_put_back(attempt, reviewer):
    reviewer.change("word", start=9, word="hive")
    reviewer.change("word", start=9, word=" some  hives. ")
    word = marked(attempt).words[9]
    assert (word.word.text, word.heard_as) == ("some hives.", "something.")

    reviewer.change("word", start=9, word="something.")
    assert marked(attempt).words[9].heard_as is None


def test_every_change_can_be_undone_in_turn(attempt, reviewer):
    raise_dispute(attempt, 4, (16, 19))
    reviewer.send("finish")  # Refused, which brings the dispute to the screen.

    def picture():
        now = marked(attempt)
        points = [(point.verdict, point.spans, point.reviewed) for point in now.points]
        shown = [reviewer.state[name] for name in ("rating", "comment", "isDone")]
        return points, now.transcript, shown, coverage(attempt), attempt.disputes.get().answered_at is None

    history = []
    for action, point, fields in [
        ("verdict", 3, {"verdict": "full"}),
        ("word", None, {"start": 0, "word": ""}),
        ("rating", None, {"rating": 0}),
        ("comment", None, {"comment": "Good."}),
        ("accept", 4, {}),
        ("finish", None, {}),
    ]:
        history.append((picture(), reviewer.change(action, point, **fields)))
        assert picture() != history[-1][0]
    for before, token in reversed(history):
        reviewer.change("undo", undo_token=token)
        assert picture() == before


def test_an_undo_belongs_to_its_own_answer(cast, reviewer):
    other = Reviewer(cast.teacher, answer(cast.classmate, cast.prompt, cast.assignment))
    assert other.send("undo", undo_token=reviewer.change("rating", rating=3)) == 400


def test_two_teachers_never_overwrite_each_other(cast, attempt, reviewer):
    cast.classroom.memberships.create(user=cast.other_teacher, role="teacher")
    colleague = Reviewer(cast.other_teacher, attempt)
    reviewer.change("rating", rating=4)

    assert colleague.send("rating", rating=1) == 409
    assert colleague.state["problem"] == "Teacher has just changed this review."
    assert colleague.state["rating"] == Review.objects.get().rating == 4
    assert colleague.send("rating", rating=1) == 200


def test_a_change_to_an_analysis_that_has_been_replaced_is_refused(attempt, reviewer):
    analyse_again(attempt)

    assert reviewer.send("span", 4, start=0, end=2) == 409
    assert "marked again" in reviewer.state["problem"]
    assert not Review.objects.exists()


def test_a_dispute_is_not_answered_unseen(attempt, reviewer):
    raise_dispute(attempt, 4, (16, 19))

    assert reviewer.send("finish") == 409
    assert "That is all." in reviewer.state["parts"]["points"]
    reviewer.change("finish")
    assert attempt.disputes.get().answered_at and verdicts(attempt) == AS_FOUND


def test_a_flag_is_not_cleared_unseen(attempt, reviewer):
    flag(attempt)

    assert reviewer.send("finish") == 409
    assert marked(attempt).is_provisional and "Poor audio" in reviewer.state["parts"]["words"]


def test_accepting_a_dispute_credits_the_learners_words(cast, attempt):
    raise_dispute(attempt, 4, (16, 19))
    Reviewer(cast.teacher, attempt).change("accept", 4)

    point = marked(attempt).points[3]
    assert (point.verdict, point.quote) == ("full", "That is all.")
    assert attempt.disputes.get().answered_at


def test_a_review_outlives_a_new_transcript(attempt, reviewer):
    reviewer.change("span", 4, start=16, end=19)
    reviewer.change("verdict", 1, verdict="wrong")
    heard = marked(attempt).transcript
    analyse_again(attempt, replace(heard, words=heard.words[1:]))

    assert verdicts(attempt) == ["wrong", "partial", "wrong", "full"]
    assert marked(attempt).points[3].quote == "That is all."


def test_confirming_a_span_does_not_take_in_a_neighbour_of_no_length(cast, attempt):
    heard = timed(FULL_ANSWER)
    squeezed = replace(heard.words[5], end_s=heard.words[5].start_s)
    analyse_again(attempt, replace(heard, words=(*heard.words[:5], squeezed, *heard.words[6:])))
    before = [point.spans for point in marked(attempt).points]

    Reviewer(cast.teacher, attempt).change("finish")
    assert [point.spans for point in marked(attempt).points] == before


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "dance"},
        {"action": "verdict", "point": 1},
        {"action": "verdict", "point": 1, "verdict": "great"},
        {"action": "span", "point": 1, "start": 3, "end": 3},
        {"action": "span", "point": 1, "start": 3, "end": 99},
        {"action": "word", "start": -1, "word": "x"},
        {"action": "accept", "point": 1},
        {"action": "rating", "rating": 5},
        {"action": "comment", "comment": "x" * 5001},
        {"action": "undo", "undo_token": "nonsense"},
    ],
)
def test_a_bad_change_is_explained_and_stores_nothing(reviewer, fields):
    assert reviewer.send(**fields) == 400
    assert reviewer.state["problem"] and not Review.objects.exists()


def test_the_queue_starts_with_disputes_flags_and_doubts_and_keeps_its_order(cast):
    def classmate(name):
        cast.classroom.memberships.create(user=(user := make_user(name)), role="learner")
        return answer(user, cast.prompt, cast.assignment, FULL_ANSWER)

    sure, unsure, flagged, first = map(classmate, "abcd")
    disputed = answer(first.learner, cast.prompt, cast.assignment)  # It does not count, but it must be answered.
    answer(sure.learner, cast.prompt, cast.assignment)
    Finding.objects.filter(analysis=unsure.analysis, wording__number=2).update(confidence=0.4)
    flag(flagged)
    raise_dispute(disputed, 4, (0, 2))
    order = [each.id for each in (disputed, flagged, unsure, sure, first)]

    client = signed_in(cast.teacher)
    for attempt_id in order:
        assert [place.attempt_id for place in queue_of(cast.assignment)] == order
        assert client.get(reverse("review_queue", args=[cast.assignment.id])).url == reverse(
            "review", args=[attempt_id]
        )
        Reviewer(cast.teacher, Attempt.objects.get(id=attempt_id)).change("finish")
    assert "Every answer has been reviewed" in client.get(reverse("review_queue", args=[cast.assignment.id])).text


def test_an_answer_too_short_to_mark_can_still_be_rated(cast):
    reviewer = Reviewer(cast.teacher, answer(cast.learner, cast.prompt, cast.assignment, "Bees fly."))
    reviewer.change("rating", rating=1)
    reviewer.change("finish")

    assert reviewer.state["isDone"] and "too few words" in reviewer.state["parts"]["points"]


def test_one_key_point_is_reviewed_across_the_class(cast, attempt):
    answer(cast.classmate, cast.prompt, cast.assignment, FULL_ANSWER)
    client, point = signed_in(cast.teacher), key_point(attempt, 2)
    decisions = client.get(reverse("review_point", args=[cast.assignment.id, point])).context["decisions"]
    assert [decision.point.quote for decision in decisions] == ["farmers rent", KEY_POINTS[1]]

    change = {"stamp": decisions[0].stamp, "action": "verdict", "key_point": point, "verdict": "missing"}
    reply = client.post(reverse("review_point_state", args=[attempt.id, point]), change).json()
    assert "Changed from “Partly covered”" in reply["parts"]["row"]


def test_phrases_are_each_teachers_own(cast):
    client = signed_in(cast.teacher)
    for text in ("Say <why>.", " Say  <why>. "):
        assert "Say &lt;why&gt;." in client.post(reverse("save_phrase"), {"text": text}).json()["parts"]["phrases"]
    assert client.post(reverse("save_phrase"), {"text": " "}).status_code == 400
    assert signed_in(cast.learner).post(reverse("save_phrase"), {"text": "Hello"}).status_code == 404

    removal = reverse("remove_phrase", args=[cast.teacher.saved_phrases.get().id])
    assert signed_in(cast.other_teacher).post(removal).status_code == 404
    assert "why" not in client.post(removal).json()["parts"]["phrases"]


def test_only_judged_findings_are_exported_and_train_can_read_them(cast, attempt, reviewer, tmp_path):
    answer(cast.classmate, cast.prompt, cast.assignment)
    reviewer.change("word", start=0, word="")
    reviewer.change("word", start=6, word="And after that")
    reviewer.change("word", start=9, word="hives.")
    reviewer.change("span", 2, start=7, end=10)
    reviewer.change("confirm", 3)
    reviewer.change("verdict", 4, verdict="full")
    reviewer.change("rating", rating=3)
    download, whole_school = tmp_path / "download.jsonl", tmp_path / "school.jsonl"
    download.write_bytes(reviewer.client.get(reverse("export_findings")).content)
    call_command("export_findings", whole_school)

    [labelled] = read_answers(download)
    said = [
        point.spans and [" ".join(labelled.words[slice(*span)]) for span in point.spans]
        for point in labelled.key_points
    ]
    assert [(point.text, point.verdict) for point in labelled.key_points] == list(
        zip(KEY_POINTS[1:], ["partial", "wrong", "full"], strict=True)
    )
    assert said == [["farmers rent hives."], ["not honey keeps for years."], None]
    assert (labelled.holistic, labelled.prompt_id) == (3, cast.prompt.slug)
    assert read_answers(whole_school) == [labelled]
    assert not signed_in(cast.other_teacher).get(reverse("export_findings")).content


def test_agreement_and_the_corpus_keep_to_the_finding_that_the_teacher_saw(cast, attempt, reviewer):
    reviewer.change("verdict", 2, verdict="full")
    reviewer.change("finish")
    content = content_of(attempt.version)
    reworded = replace(content.key_points[0], text="Insects pollinate crops.")
    save_prompt(attempt.version, replace(content, key_points=(reworded, *content.key_points[1:])))
    analyse_again(attempt)

    [prompt] = reviewer.client.get(reverse("agreement")).context["prompts"]
    assert (prompt.findings, prompt.agreed, prompt.too_strict, prompt.too_generous) == (4, 0.75, 1, 0)
    assert KEY_POINTS[0] in reviewer.client.get(reverse("export_findings")).text
    assert signed_in(cast.administrator).get(reverse("agreement")).context["prompts"] == [prompt]
    assert not signed_in(cast.other_teacher).get(reverse("agreement")).context["prompts"]


def test_only_the_class_teachers_may_review(cast, attempt, reviewer):
    change = {"stamp": reviewer.state["stamp"], "action": "rating", "rating": 4}
    for outsider in (cast.learner, cast.other_teacher, cast.administrator):
        assert signed_in(outsider).post(reviewer.url, change).status_code == 404
    assert reviewer.client.get(reverse("review", args=[answer(cast.learner, cast.prompt).id])).status_code == 404
