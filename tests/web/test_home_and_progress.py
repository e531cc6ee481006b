import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from feedback.actions.attempts import start_attempt
from feedback.learning.progress import Misses, progress_of
from feedback.models import Assignment, Review, SourceLink
from tests.support.cast import FULL_ANSWER, answer, make_assignment, make_prompt, signed_in
from tests.support.history import repeat


def home(user):
    return signed_in(user).get(reverse("home")).text


def in_days(days):
    return timezone.now() + timedelta(days=days)


def test_due_work_comes_first_with_extensions_in_mind(cast):
    def assign(title, days, **fields):
        return make_assignment(cast.classroom, make_prompt(), title=title, due_at=in_days(days), **fields)

    assign("Next week", 7)
    assign("Overdue", -1)
    assign("Closed test", -1, mode=Assignment.Mode.TEST)
    assign("Tomorrow", 1)
    assign("Not open yet", 2, opens_at=in_days(1))
    assign("Extended test", -1, mode=Assignment.Mode.TEST).extensions.create(learner=cast.learner, due_at=in_days(3))
    to_do, earlier = home(cast.learner).split("Earlier assignments")
    assert re.findall("<h3>(.*)</h3>", to_do) == ["Tomorrow", "Extended test", "Next week", "Overdue", "Week one"]
    assert re.findall("<h3>(.*)</h3>", earlier) == ["Closed test"]
    assert "This test has closed." in earlier and "/assignments/" not in earlier


def test_a_task_goes_from_not_started_to_its_mark(cast):
    Assignment.objects.update(attempts_allowed=2, counting=Assignment.Counting.BEST)
    assert "Not started" in home(cast.learner) and "2 attempts left" in home(cast.learner)
    unfinished = start_attempt(cast.learner, cast.prompt, cast.assignment)
    assert f'href="/attempts/{unfinished.id}/"' in home(cast.learner)
    answer(cast.learner, cast.prompt, cast.assignment)
    assert "38%" in home(cast.learner) and "Try again" in home(cast.learner)
    answer(cast.learner, cast.prompt, cast.assignment, FULL_ANSWER)
    assert "100%" in home(cast.learner) and "Try again" not in home(cast.learner)


def test_feedback_is_new_when_it_is_released_and_again_when_it_is_reviewed(cast):
    sat = answer(cast.learner, cast.prompt, make_assignment(cast.classroom, cast.prompt, mode=Assignment.Mode.TEST))
    assert "New feedback" not in home(cast.learner)
    for change in (
        lambda: Assignment.objects.update(released_at=timezone.now()),
        lambda: Review.objects.create(attempt=sat, comment="Good."),
    ):
        change()
        assert "New feedback" in home(cast.learner)
        signed_in(cast.learner).get(reverse("attempt", args=[sat.id]))
        assert "New feedback" not in home(cast.learner)


def test_a_teacher_is_shown_the_way_to_classes_and_prompts(cast):
    assert "Your classes" in home(cast.teacher) and "Write or upload prompts" in home(cast.administrator)
    assert "Write or upload prompts" not in home(cast.learner)


def test_progress_counts_only_unaided_first_attempts(cast):
    assert progress_of(cast.learner) is None
    answer(cast.learner, cast.prompt)
    answer(cast.learner, cast.prompt, text=FULL_ANSWER)
    answer(cast.learner, make_prompt(), text=FULL_ANSWER)
    client, third = signed_in(cast.learner), make_prompt()
    hidden = answer(cast.learner, third)
    client.get(reverse("attempt", args=[hidden.id]))
    client.post(reverse("delete_attempt", args=[hidden.id]))
    answer(cast.learner, third, text=FULL_ANSWER)

    SourceLink.objects.update(material="listening")
    SourceLink.objects.filter(wording__number=1).update(material="reading")
    progress = progress_of(cast.learner)
    assert [values for _, values in progress.coverage_chart.rows] == [["38%"], ["100%"]]
    assert [values for _, values in progress.pace_chart.rows] == [["150"], ["150"]]
    assert (progress.reading, progress.listening) == (Misses(0, 2), Misses(3, 6))
    assert progress.harder_material is None


def test_progress_names_the_harder_material_once_there_is_enough_to_go_on(cast):
    repeat(answer(cast.learner, cast.prompt), [(make_prompt(), None) for _ in range(4)])
    assert "You miss more from the listening." in signed_in(cast.learner).get(reverse("progress")).text


def test_no_page_needs_more_queries_as_the_history_grows(cast):
    first, attempt = (answer(cast.learner, cast.prompt, cast.assignment) for _ in range(2))
    addresses = [reverse(name) for name in ("home", "own_assignments", "progress")]
    addresses += [reverse("attempt", args=[attempt.id]), reverse("compare", args=[attempt.id, first.id])]
    client = signed_in(cast.learner)

    def query_counts():
        counts = []
        for address in addresses:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            counts.append(len(queries))
        return counts

    few = query_counts()
    prompts = [make_prompt() for _ in range(8)]
    assignments = [make_assignment(cast.classroom, prompt, cast.prompt, due_at=in_days(1)) for prompt in prompts]
    repeat(attempt, [*zip(prompts, assignments, strict=True), (cast.prompt, None)] * 4)
    assert query_counts() == few
