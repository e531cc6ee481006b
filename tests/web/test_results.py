import csv
import io
import json
from dataclasses import replace
from datetime import timedelta

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from feedback.actions.prompts import content_of, save_prompt
from feedback.charts import line_chart
from feedback.counting import counting
from feedback.models import Attempt, User
from tests.support.cast import (
    FULL_ANSWER,
    KEY_POINTS,
    answer,
    hand_in,
    make_assignment,
    make_prompt,
    make_user,
    signed_in,
)
from tests.support.large_class import make_large_class
from tests.support.reviewing import Reviewer, flag, raise_dispute
from tests.support.sockets import open_socket

ONE_POINT = KEY_POINTS[0] + " That is all."


def page(cast, name, *arguments, **query):
    response = signed_in(cast.teacher).get(reverse(name, args=arguments or [cast.assignment.id]), query)
    assert response.status_code == 200
    return response


def enrol(cast, username, **fields):
    learner = make_user(username, **fields)
    cast.classroom.memberships.create(user=learner, role="learner")
    return learner


def exported(cast, name, subject, by):
    content = page(cast, name, subject.id, by=by, format="csv").content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(("rule", "place", "mark"), [("first", 1, 0.375), ("best", 2, 1.0), ("last", 4, 0.25)])
def test_which_attempt_counts(cast, rule, place, mark):
    assignment = make_assignment(cast.classroom, cast.prompt, counting=rule)
    mixed = "Bees carry pollen between flowers. Farmers rent."
    texts = ["", mixed, FULL_ANSWER, FULL_ANSWER, ONE_POINT, ""]  # Silence is a technical failure.
    attempts = [answer(cast.learner, cast.prompt, assignment, text) for text in texts]

    [counted] = counting(assignment.attempts.all())
    assert (counted, counted.mark) == (attempts[place], mark)


def test_no_answer_is_not_a_zero_but_too_few_words_is(cast):
    answer(cast.learner, cast.prompt, cast.assignment, FULL_ANSWER)
    answer(enrol(cast, "brief"), cast.prompt, cast.assignment, "Bees fly.")
    answer(enrol(cast, "muted"), cast.prompt, cast.assignment, "")
    hand_in(enrol(cast, "waiting"), cast.prompt, cast.assignment)

    grid = page(cast, "results").context["grid"]
    assert {row.learner.username: (row.status, row.answer and row.answer.mark) for row in grid.rows} == {
        "brief": ("Too few words", 0),
        "classmate": ("No answer", None),
        "learner": ("", 1),
        "muted": ("Could not be marked", None),
        "waiting": ("Waiting", None),
    }
    assert grid.mean == 0.5


def test_the_grid_shows_corrections_disputes_and_flags(cast):
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    raise_dispute(attempt, 4, (0, 2))
    flag(attempt)
    reviewer = Reviewer(cast.teacher, attempt)
    reviewer.change("verdict", 3, verdict="full")

    response = page(cast, "results")
    grid = response.context["grid"]
    assert [(cell.verdict, cell.is_changed, cell.is_disputed) for cell in grid.rows[1].cells] == [
        ("full", False, False),
        ("partial", False, False),
        ("full", True, False),
        ("missing", False, True),
    ]
    assert (grid.mean, grid.point_means, grid.flagged, grid.disputed) == (0.625, [1, 0.5, 1, 0], 1, 1)
    assert "Provisional: Poor audio" in response.text

    reviewer.change("finish")
    grid = page(cast, "results").context["grid"]
    assert (grid.flagged, grid.disputed, grid.reviewed) == (0, 0, 1)


def test_sorting_keeps_those_without_an_answer_last(cast):
    answer(cast.learner, cast.prompt, cast.assignment)
    answer(enrol(cast, "alvaro", name="Álvaro"), cast.prompt, cast.assignment, FULL_ANSWER)

    for order, usernames in {
        "name": "alvaro classmate learner",
        "-name": "learner classmate alvaro",
        "coverage": "learner alvaro classmate",
        "-coverage": "alvaro learner classmate",
        "4": "learner alvaro classmate",
        "status": "classmate alvaro learner",
        "nonsense": "alvaro classmate learner",
    }.items():
        assert [row.learner.username for row in page(cast, "results", sort=order).context["rows"]] == usernames.split()


def test_results_stay_together_when_key_points_are_moved_or_removed(cast):
    version = answer(cast.learner, cast.prompt, cast.assignment).version
    content = content_of(version)
    save_prompt(version, replace(content, key_points=content.key_points[:0:-1]))
    answer(cast.classmate, cast.prompt, cast.assignment, FULL_ANSWER)

    grid = page(cast, "results").context["grid"]
    assert [(point.text, point.is_removed) for point in grid.points] == [
        (text, text == KEY_POINTS[0]) for text in KEY_POINTS[::-1]
    ]
    assert [[cell.verdict for cell in row.cells] for row in grid.rows] == [
        ["full", "full", "full", None],
        ["missing", "wrong", "partial", "full"],
    ]


def test_a_learner_who_has_left_is_in_no_figure(cast):
    answer(cast.learner, cast.prompt, cast.assignment, FULL_ANSWER)
    answer(cast.classmate, cast.prompt, cast.assignment)
    cast.classmate.memberships.all().delete()

    assert page(cast, "results").context["grid"].mean == 1
    assert page(cast, "class_trends", cast.classroom.id).context["trends"].means == [1]
    assert len(exported(cast, "export_class", cast.classroom, "attempt")) == 1


def test_reteaching_ranks_points_and_quotes_learners_but_the_projector_names_nobody(cast):
    User.objects.filter(id=cast.learner.id).update(name="Zebedee")
    answer(cast.learner, cast.prompt, cast.assignment)
    answer(cast.classmate, cast.prompt, cast.assignment, FULL_ANSWER)
    flag(answer(enrol(cast, "noisy"), cast.prompt, cast.assignment, FULL_ANSWER))

    response = page(cast, "reteach")
    lessons = response.context["lessons"]
    assert [(lesson.point.number, lesson.lost) for lesson in lessons] == [(3, 1), (4, 1), (2, 0), (1, 0)]
    assert [example.point.quote for example in lessons[0].poor] == ["not honey keeps for years."]
    assert [example.attempt.learner for example in lessons[0].good] == [cast.classmate]
    assert "Zebedee" in response.text

    projected = page(cast, "projector").text
    assert "not honey keeps for years." in projected and "data-clip" in projected
    assert not any(name in projected for name in ("Zebedee", "Classmate", "/review/"))


def test_trends_follow_the_assignments_in_order(cast):
    def week(days, *prompts):
        return make_assignment(cast.classroom, *prompts, opens_at=timezone.now() + timedelta(days=days))

    earlier, _later = week(-7, cast.prompt, make_prompt()), week(7, cast.prompt)
    answer(cast.learner, cast.prompt, earlier, ONE_POINT)
    answer(cast.learner, cast.prompt, cast.assignment, FULL_ANSWER)
    answer(cast.classmate, cast.prompt, cast.assignment, "Bees fly.")

    response = page(cast, "learner_trend", cast.classroom.id, cast.learner.id)
    assert [values for _label, values in response.context["chart"].rows] == [["25%", "25%"], ["100%", "50%"]]
    assert (response.context["trend"].mean, response.context["trend"].change_points) == (0.625, 75)
    assert "1 of 2" in page(cast, "results", earlier.id).text
    elsewhere = reverse("learner_trend", args=[cast.classroom.id, cast.stranger.id])
    assert signed_in(cast.teacher).get(elsewhere).status_code == 404


def test_a_chart_leaves_out_what_is_not_there():
    chart = line_chart("Marks", "Week", ["a", "b", "c"], {"Mark": [0.0, None, 0.75]})

    assert [(dot.x, dot.y) for dot in chart.lines[0].dots] == [(0, 100), (100, 25)]
    assert chart.rows == [("a", ["0%"]), ("b", ["–"]), ("c", ["75%"])]


def test_exports_have_the_teachers_corrections(cast):
    reviewer = Reviewer(cast.teacher, answer(cast.learner, cast.prompt, cast.assignment))
    flag(answer(cast.learner, cast.prompt, cast.assignment, FULL_ANSWER))
    reviewer.change("verdict", 3, verdict="full")
    reviewer.change("word", start=9, word="hives.")
    reviewer.change("rating", rating=0)
    reviewer.change("finish")

    absent, present = exported(cast, "export_assignment", cast.assignment, "learner")
    assert (absent["Mark (%)"], absent["Bees on farms: Status"]) == ("", "No answer")
    assert list(present.values())[2:] == [
        *("62.5", "1", "Reviewed", "62.5", "0", ""),
        *("Covered", "Partly covered", "Covered", "Missing"),
    ]
    first, second = exported(cast, "export_assignment", cast.assignment, "attempt")
    columns = ("Attempt", "Counts", "Coverage (%)", "Key point 3", "Provisional", "Flags", "Reviewed by")
    assert [first[column] for column in columns] == ["1", "Yes", "62.5", "Covered", "No", "", "Teacher"]
    assert [second[column] for column in columns] == ["2", "No", "100.0", "Covered", "Yes", "Poor audio", ""]
    assert "farmers rent hives." in first["Transcript"]


def test_the_mark_book_says_which_marks_are_incomplete_or_provisional(cast):
    cast.assignment.assigned.create(prompt=make_prompt(), number=2)
    flag(answer(cast.learner, cast.prompt, cast.assignment))

    assert [list(row.values())[2:] for row in exported(cast, "export_class", cast.classroom, "learner")] == [
        ["", "0", "", "", "No answer"],
        ["37.5", "1", "37.5", "", "1 of 2 prompts; Provisional"],
    ]


@pytest.mark.parametrize("by", ["learner", "attempt"])
def test_text_that_looks_like_a_formula_stays_text(cast, by):
    learner = enrol(cast, "sum", name="=1+1")
    Reviewer(cast.teacher, answer(learner, cast.prompt, cast.assignment)).change("comment", comment="@home")

    workbook = openpyxl.load_workbook(io.BytesIO(page(cast, "export_assignment", by=by, format="xlsx").content))
    assert {"=1+1", "@home"} <= {cell.value for cell in workbook.active[2] if cell.data_type == "s"}
    assert {"'=1+1", "'@home"} <= set(exported(cast, "export_assignment", cast.assignment, by)[0].values())


def pages_of(classroom):
    assignment = classroom.assignments.first()
    attempt = Attempt.objects.filter(assignment=assignment, review__isnull=False).first()
    point = attempt.version.wordings.first().key_point_id
    by_assignment = ("results", "results_status", "reteach", "projector", "export_assignment")
    return [
        *(reverse(name, args=[assignment.id]) for name in by_assignment),
        *(reverse(name, args=[classroom.id]) for name in ("class_trends", "export_class")),
        reverse("export_class", args=[classroom.id]) + "?by=attempt",
        reverse("learner_trend", args=[classroom.id, attempt.learner_id]),
        reverse("review", args=[attempt.id]),
        reverse("review_point", args=[assignment.id, point]),
        reverse("agreement"),
        reverse("export_findings"),
    ]


def test_no_page_takes_more_queries_for_a_larger_class(cast):
    def queries(teacher, learners, assignments):
        client, counts = signed_in(teacher), []
        for url in pages_of(make_large_class(teacher, learners, assignments)):
            with CaptureQueriesContext(connection) as captured:
                assert client.get(url).status_code == 200
            counts.append(len(captured))
        return counts

    assert queries(cast.teacher, 2, 1) == queries(cast.other_teacher, 20, 4)


def test_more_findings_export_than_sqlite_allows_terms_in_a_query(cast):
    make_large_class(cast.teacher, 102, 1, key_points=[f"Point {number}." for number in range(20)])

    assert signed_in(cast.teacher).get(reverse("export_findings")).text.count('"label"') == 1020


def test_pages_of_a_class_with_nothing_in_it(cast):
    assignment = make_assignment(cast.other_classroom, cast.prompt)
    client = signed_in(cast.other_teacher)
    urls = [reverse(name, args=[assignment.id]) for name in ("results", "reteach", "projector", "review_queue")]
    urls += [reverse("review_point", args=[assignment.id, cast.prompt.key_points.first().id])]
    for url in (*urls, reverse("class_trends", args=[cast.other_classroom.id]), reverse("agreement")):
        assert 'class="empty"' in client.get(url).text


def test_the_socket_tells_the_teacher_when_the_grid_changes(site, cast):
    with open_socket(site, f"/sockets/results/{cast.assignment.id}/", signed_in(cast.teacher)) as socket:
        before = json.loads(socket.recv(60))
        assert before == page(cast, "results_status").json()
        answer(cast.learner, cast.prompt, cast.assignment)
        assert json.loads(socket.recv(60)) != before
