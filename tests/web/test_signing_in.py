"""Passwords, slips, join codes, and the limits on guessing them."""

from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from feedback import codes
from feedback.actions import classes, guessing, slips
from feedback.actions.throttling import Limit, TooManyTries
from feedback.models import SignInCode, Tally, User
from scoring.errors import InputError
from tests.support.cast import PASSWORD, make_user, signed_in

CHOSEN = "otters hold hands"
NEW_PASSWORD = {"new_password1": CHOSEN, "new_password2": CHOSEN}
NEW_ACCOUNT = {"name": "李明", "username": "Ming", "password1": CHOSEN, "password2": CHOSEN}


def visitor(address="192.0.2.1"):
    return Client(headers={"host": "localhost"}, REMOTE_ADDR=address)


def sign_in(username, password=PASSWORD, address="192.0.2.1"):
    return visitor(address).post(reverse("sign_in"), {"username": username, "password": password}).status_code


def link_of(slip):
    return reverse("use_slip", args=[codes.as_shown(slip.code)])


@pytest.fixture
def join_link(cast):
    classes.change_join_code(cast.classroom)
    return reverse("join_class", args=[codes.as_shown(cast.classroom.join_code)])


def test_a_new_learner_types_the_code_and_joins_without_an_email_address(cast, join_link):
    client = visitor()
    typed = " ".join(cast.classroom.join_code.lower())
    assert client.post(reverse("join"), {"code": typed}).url == join_link
    client.post(join_link, NEW_ACCOUNT)
    user = get_user(client)
    assert (user.username, user.created_by, user.is_author) == ("ming", cast.classroom, False)
    assert user in cast.classroom.learners()
    assert "has that user name" in visitor().post(join_link, NEW_ACCOUNT | {"username": "MING"}).text


def test_someone_signed_in_joins_only_by_choosing_to_and_keeps_their_role(cast, join_link):
    client = signed_in(cast.stranger)
    client.get(join_link)
    assert cast.stranger not in cast.classroom.learners()
    client.post(join_link)
    signed_in(cast.teacher).post(join_link)
    assert set(cast.classroom.learners()) == {cast.learner, cast.classmate, cast.stranger}
    assert User.objects.get(id=cast.stranger.id).created_by is None


@pytest.mark.parametrize(("page", "data"), [("join_code", "close"), ("join_code", "change"), ("archive_class", "")])
def test_a_closed_or_changed_code_lets_nobody_in(cast, join_link, page, data):
    signed_in(cast.teacher).post(reverse(page, args=[cast.classroom.id]), {data: ""})
    assert visitor().post(join_link, NEW_ACCOUNT).status_code == 404
    assert not User.objects.filter(username="ming").exists()


def test_a_full_class_makes_no_account(join_link, monkeypatch):
    monkeypatch.setattr(classes, "MAX_JOINED_LEARNERS", 2)
    assert "class is full" in visitor().post(join_link, NEW_ACCOUNT, follow=True).text
    assert not User.objects.filter(username="ming").exists()


def test_a_slip_survives_being_opened_and_works_once(cast):
    slip, reprint = slips.issue([cast.learner, cast.learner])
    assert slip.code not in str(list(SignInCode.objects.values()))
    client = visitor()
    assert client.post(reverse("join"), {"code": slip.code.lower()}).url == link_of(slip)
    assert client.get(link_of(slip)).status_code == 200
    assert not get_user(client).is_authenticated
    client.post(link_of(slip), NEW_PASSWORD)
    assert get_user(client) == cast.learner
    assert sign_in("Learner", CHOSEN) == 302
    assert [visitor().post(link_of(used), NEW_PASSWORD).status_code for used in (slip, reprint)] == [404, 404]


def test_an_old_slip_does_not_work(cast):
    [slip] = slips.issue([cast.learner])
    SignInCode.objects.update(expires_at=timezone.now())
    assert visitor().post(link_of(slip), NEW_PASSWORD).status_code == 404


def test_wrong_passwords_hold_up_one_name_at_one_address_for_a_while(cast):
    assert [sign_in(" LEARNER", "wrong") for _ in range(11)] == [200] * 10 + [429]
    assert sign_in("learner") == 429
    assert sign_in("classmate") == sign_in("learner", address="192.0.2.2") == 302
    Tally.objects.update(ends_at=timezone.now())
    assert [sign_in("learner") for _ in range(12)] == [302] * 12


def test_wrong_codes_hold_up_one_browser_and_not_the_room(join_link):
    guesser = visitor()
    guesser.get(reverse("join"))
    statuses = [guesser.get(reverse("join_class", args=[f"{number:08}"])).status_code for number in range(11)]
    assert statuses == [404] * 10 + [429]
    assert guesser.get(join_link).status_code == 429
    assert visitor().get(join_link).status_code == 200


def test_dropping_the_cookie_does_not_escape_the_limit(db):
    script = guessing.Visitor("192.0.2.1", browser="")
    for number in range(guessing.CODES_THAT_BEGIN_ALIKE.tries):
        guessing.guess_code(script, f"AB{number}", slips.holder_of)
    with pytest.raises(TooManyTries):
        guessing.guess_code(script, "ABCD", slips.holder_of)
    assert guessing.guess_code(script, "CDEF", slips.holder_of) is None


def test_a_limit_says_how_long_to_wait(db):
    limit = Limit("uploads", 1, timedelta(minutes=5))
    limit.spend("ada")
    limit.spend("ben")
    with pytest.raises(TooManyTries, match="wait 5 minutes"):
        limit.spend("ada")


def test_changing_a_password_needs_the_old_one_and_ends_other_ways_in(cast):
    here, elsewhere, [slip] = signed_in(cast.learner), signed_in(cast.learner), slips.issue([cast.learner])
    assert here.post(reverse("own_account"), NEW_PASSWORD | {"old_password": "wrong"}).status_code == 200
    assert sign_in("learner") == 302
    here.post(reverse("own_account"), NEW_PASSWORD | {"old_password": PASSWORD})
    assert (get_user(here).is_authenticated, get_user(elsewhere).is_authenticated) == (True, False)
    assert (sign_in("learner", CHOSEN), slips.holder_of(slip.code)) == (302, None)


def test_a_command_recovers_an_administrator_and_nobody_else(cast, monkeypatch):
    monkeypatch.setattr("feedback.management.commands.recover_administrator.call_command", lambda *_, **__: None)
    call_command("recover_administrator", stdout=(printed := StringIO()))
    assert slips.holder_of(codes.as_stored(printed.getvalue().split()[-1])) == cast.administrator
    make_user("deputy", is_administrator=True)
    for arguments in ([], ["teacher"]):
        with pytest.raises(InputError, match="administrator, deputy"):
            call_command("recover_administrator", *arguments)
