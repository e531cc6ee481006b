from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from feedback.access.classes import own_assignments, taught_classes
from feedback.access.practice import practice_prompts
from feedback.actions import slips
from feedback.models import Attempt, Classroom, Membership, User
from feedback.urls.classes import urlpatterns
from tests.support.cast import make_assignment, make_prompt, signed_in


def answered(learner, prompt, assignment, **fields):
    fields = {"state": "done", "prepare_s": 30, "speak_s": 60} | fields
    return Attempt.objects.create(learner=learner, version=prompt.current_version(), assignment=assignment, **fields)


def test_a_class_is_created_renamed_archived_and_brought_back(cast):
    client = signed_in(cast.teacher)
    client.post(reverse("classes"), {"name": "Club"})
    club = taught_classes(cast.teacher).get(name="Club")
    client.post(reverse("class_settings", args=[club.id]), {"name": "Debating"})
    assert Classroom.objects.get(join_code=club.join_code).name == "Debating"
    client.post(reverse("archive_class", args=[cast.classroom.id]))
    assert not own_assignments(cast.learner).exists()
    assert client.get(reverse("new_assignment", args=[cast.classroom.id])).status_code == 404
    client.post(reverse("unarchive_class", args=[cast.classroom.id]))
    assert own_assignments(cast.learner).get() == cast.assignment


@pytest.mark.parametrize("who", ["learner", "other_teacher", "administrator"])
def test_only_its_teachers_reach_a_class(cast, who):
    client = signed_in(getattr(cast, who))
    ids = {"classroom_id": cast.classroom.id, "assignment_id": cast.assignment.id, "learner_id": cast.learner.id}
    for pattern in urlpatterns:
        if needed := pattern.pattern.converters:
            for membership in cast.classroom.memberships.all()[: 3 if "membership_id" in needed else 1]:
                known = ids | {"membership_id": membership.id}
                address = reverse(pattern.name, kwargs={name: known[name] for name in needed})
                assert client.post(address).status_code == 404, address


def test_a_co_teacher_and_their_prompts_come_only_when_they_accept(cast):
    private, page = make_prompt(owner=cast.other_teacher), reverse("class", args=[cast.classroom.id])
    for invited in (cast.other_teacher, cast.stranger):
        signed_in(cast.teacher).post(reverse("invite_co_teacher", args=[cast.classroom.id]), {"teacher": invited.id})
    invitation, client = cast.classroom.memberships.get(role="invited"), signed_in(cast.other_teacher)
    assert signed_in(cast.teacher).post(reverse("answer_invitation", args=[invitation.id])).status_code == 404
    assert client.get(page).status_code == 404 and private not in practice_prompts(cast.learner)
    client.post(reverse("answer_invitation", args=[invitation.id]))
    assert client.get(page).status_code == 200 and private in practice_prompts(cast.learner)


def test_the_last_teacher_cannot_leave(cast):
    leave = reverse("remove_teacher", args=[cast.teacher.memberships.get().id])
    colleague = cast.classroom.memberships.create(user=cast.other_teacher, role="invited")
    assert "needs a teacher" in signed_in(cast.teacher).post(leave, follow=True).text
    Membership.objects.filter(id=colleague.id).update(role="teacher")
    signed_in(cast.teacher).post(leave)
    assert not taught_classes(cast.teacher).exists()


def test_a_removed_learner_keeps_their_answers_and_loses_their_slip(cast):
    User.objects.filter(id=cast.learner.id).update(created_by=cast.classroom)
    attempt, [slip] = answered(cast.learner, cast.prompt, cast.assignment), slips.issue([cast.learner])
    answered(cast.learner, cast.prompt, cast.assignment, state="recording")
    signed_in(cast.teacher).post(reverse("remove_learner", args=[cast.learner.memberships.get().id]))
    assert cast.learner.attempts.get() == attempt
    assert not own_assignments(cast.learner).exists() and slips.holder_of(slip.code) is None


def test_the_class_page_counts_each_learners_answer_to_each_prompt_once(cast):
    second = make_prompt()
    cast.assignment.assigned.create(prompt=second, number=2)
    for learner, prompt in [(cast.learner, cast.prompt)] * 2 + [(cast.learner, second), (cast.stranger, second)]:
        answered(learner, prompt, cast.assignment)
    answered(cast.classmate, cast.prompt, cast.assignment, state="failed")
    page = signed_in(cast.teacher).get(reverse("class", args=[cast.classroom.id]))
    assert page.context["assignments"] == [(cast.assignment, 2, 4)]


def test_pages_take_as_many_queries_for_a_large_class_as_for_a_small_one(cast):
    User.objects.filter(id=cast.teacher.id).update(is_administrator=True)
    due = timezone.now() + timedelta(days=1)
    cast.classroom.assignments.update(due_at=due)
    client = signed_in(cast.teacher)
    pages = [reverse(name) for name in ("classes", "accounts", "prompt_choices")]
    pages += [reverse(name, args=[cast.classroom.id]) for name in ("class", "class_settings", "new_assignment")]
    pages += [reverse("edit_assignment", args=[cast.assignment.id])]

    def query_counts():
        counts = {}
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200
            counts[page] = len(queries)
        return counts

    small = query_counts()
    learners = User.objects.bulk_create(User(name=f"Learner {n}", username=f"l{n}") for n in range(198))
    Membership.objects.bulk_create(Membership(classroom=cast.classroom, user=user, role="learner") for user in learners)
    for learner in learners[:49]:
        answered(learner, cast.prompt, make_assignment(cast.classroom, cast.prompt))
        cast.assignment.extensions.create(learner=learner, due_at=due)
    cast.assignment.assigned.create(prompt=make_prompt(), number=2)
    assert query_counts() == small
