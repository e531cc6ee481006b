"""The administrator's pages, and who may reset whom."""

import pytest
from django.contrib.auth import get_user
from django.urls import reverse

from feedback.access.classes import taught_classes
from feedback.actions import slips
from feedback.models import User
from tests.support.cast import PASSWORD, make_user, signed_in


def edit(administrator, user, **changes):
    fields = {name: getattr(user, name) for name in ("name", "username", "is_teacher", "is_administrator", "is_active")}
    response = signed_in(administrator).post(reverse("account", args=[user.id]), fields | changes)
    user.refresh_from_db()
    return response


def reset_by_teacher(teacher, user, classroom):
    response = signed_in(teacher).post(reverse("reset_learner", args=[user.memberships.get(classroom=classroom).id]))
    user.refresh_from_db()
    return response


@pytest.fixture
def pupil(cast):
    """A learner whose account the class made."""
    user = make_user("pupil", created_by=cast.classroom)
    cast.classroom.memberships.create(user=user, role="learner")
    return user


def test_an_invited_teacher_gets_a_link_and_no_password(cast):
    [slip] = signed_in(cast.administrator).post(reverse("invite_teacher"), {"name": "Zoë O’Neill"}).context["slips"]
    teacher = slips.holder_of(slip.code)
    assert (teacher.username, teacher.is_teacher, teacher.is_administrator) == ("zoe.oneill", True, False)
    assert not teacher.has_usable_password()


def test_only_administrators_manage_accounts(cast):
    client = signed_in(cast.teacher)
    pages = [reverse(name) for name in ("accounts", "invite_teacher", "adopt_class")]
    pages += [reverse(name, args=[cast.learner.id]) for name in ("account", "reset_account")]
    assert {client.post(page).status_code for page in pages} == {404}


def test_accounts_are_searched_and_paged(cast):
    User.objects.bulk_create(User(name=f"Ángel {number:02}", username=f"u{number}") for number in range(60))
    client = signed_in(cast.administrator)
    page = client.get(reverse("accounts"), {"q": "ángel", "page": 2}).context["page"]
    assert [user.name for user in page] == [f"Ángel {number}" for number in range(50, 60)]
    assert set(client.get(reverse("accounts"), {"group": "teachers"}).context["page"]) == {
        cast.teacher,
        cast.other_teacher,
    }


@pytest.mark.parametrize("flag", ["is_administrator", "is_active"])
def test_the_last_administrator_stays(cast, flag):
    make_user("former", is_administrator=True, is_active=False)
    assert "only administrator" in edit(cast.administrator, cast.administrator, **{flag: False}).text
    assert getattr(cast.administrator, flag)
    edit(cast.administrator, cast.teacher, is_administrator=True)
    edit(cast.administrator, cast.administrator, **{flag: False})
    assert not getattr(cast.administrator, flag)


def test_deactivating_ends_sessions_and_slips(cast):
    client, [slip] = signed_in(cast.learner), slips.issue([cast.learner])
    edit(cast.administrator, cast.learner, is_active=False)
    assert not get_user(client).is_authenticated
    edit(cast.administrator, cast.learner, is_active=True)
    assert slips.holder_of(slip.code) is None


@pytest.mark.parametrize("flag", ["is_teacher", "is_active"])
def test_an_administrator_gives_a_teacher_only_to_a_class_that_has_none(cast, flag):
    def adopt():
        choice = {"classroom": cast.classroom.id, "teacher": cast.other_teacher.id}
        signed_in(cast.administrator).post(reverse("adopt_class"), choice)
        return cast.classroom in taught_classes(cast.other_teacher)

    assert not adopt()
    edit(cast.administrator, cast.teacher, **{flag: False})
    assert adopt()


def test_a_new_link_ends_the_old_password(cast):
    client = signed_in(cast.administrator)
    [slip] = client.post(reverse("reset_account", args=[cast.teacher.id])).context["slips"]
    assert not slips.holder_of(slip.code).has_usable_password()
    client.post(reverse("reset_account", args=[cast.administrator.id]))
    assert get_user(client).check_password(PASSWORD)


def test_a_teacher_resets_a_learner_that_the_class_made(cast, pupil):
    session, [lost] = signed_in(pupil), slips.issue([pupil])
    [slip] = reset_by_teacher(cast.teacher, pupil, cast.classroom).context["slips"]
    assert (slips.holder_of(slip.code), slips.holder_of(lost.code)) == (pupil, None)
    assert not pupil.has_usable_password() and not get_user(session).is_authenticated


def test_a_teacher_resets_nobody_else(cast, pupil):
    cast.other_classroom.memberships.create(user=pupil, role="learner")
    assert reset_by_teacher(cast.other_teacher, pupil, cast.classroom).status_code == 404
    reset_by_teacher(cast.other_teacher, pupil, cast.other_classroom)
    reset_by_teacher(cast.teacher, cast.learner, cast.classroom)
    assert pupil.check_password(PASSWORD) and cast.learner.check_password(PASSWORD)
    User.objects.update(password="!")
    assert [slip.user for slip in slips.issue_to_newcomers(cast.classroom)] == [pupil]
    assert slips.issue_to_newcomers(cast.other_classroom) == []


@pytest.mark.parametrize("role", ["is_teacher", "is_administrator"])
def test_a_promoted_learner_is_out_of_the_class_teachers_reach_for_good(cast, pupil, role):
    session, [kept_by_the_teacher] = signed_in(pupil), slips.issue([pupil])
    [slip] = edit(cast.administrator, pupil, **{role: True}).context["slips"]
    assert not pupil.check_password(PASSWORD) and not get_user(session).is_authenticated
    assert slips.holder_of(kept_by_the_teacher.code) is None
    assert reset_by_teacher(cast.teacher, pupil, cast.classroom).status_code == 302
    edit(cast.administrator, pupil, **{role: False})
    assert reset_by_teacher(cast.teacher, pupil, cast.classroom).status_code == 302
    assert slips.holder_of(slip.code) == pupil
