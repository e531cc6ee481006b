"""Every address and socket, tried by everyone. A new route fails here until it is listed with who may use it."""

import uuid
from contextlib import contextmanager

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from websockets.exceptions import InvalidStatus

from feedback.actions import classes, slips
from feedback.actions.attempts import start_attempt
from feedback.models import Attempt, Classroom, Fit, Membership
from feedback.sockets.routes import routes as socket_routes
from feedback.urls import urlpatterns
from tests.support.cast import answer, hand_in, make_assignment, make_prompt, make_user, signed_in
from tests.support.sockets import open_socket

ADMINISTRATOR, TEACHER, LEARNER = {"administrator"}, {"teacher"}, {"learner"}
CLASS_LEARNERS = {"learner", "classmate"}
TEACHERS = {"teacher", "other_teacher"}
AUTHORS = TEACHERS | ADMINISTRATOR
SIGNED_IN = AUTHORS | CLASS_LEARNERS | {"stranger"}
ANYONE = SIGNED_IN | {"visitor"}
NOBODY = set()

# Who may use it, the method, and the routes. The attempt is the learner's, and the class and prompt the teacher's.
TABLE = [
    (NOBODY, "GET", "first_administrator trust trust_certificate"),  # There are accounts, and no local authority.
    (ANYONE, "GET", "sign_in join join_class use_slip alive ready"),
    (ANYONE, "POST", "set_language"),
    (SIGNED_IN, "GET", "home own_account own_assignments progress library"),
    (SIGNED_IN, "POST", "sign_out hints_first"),
    (CLASS_LEARNERS | TEACHER, "POST", "start_practice"),
    (CLASS_LEARNERS, "POST", "start_assigned"),
    (LEARNER, "GET", "attempt attempt_status attempt_listening attempt_listening_audio attempt_picture"),
    (LEARNER, "GET", "download_attempt compare attempt_sample dispute"),
    (LEARNER, "POST", "attempt_step attempt_notes attempt_chunk attempt_stop attempt_hand_in attempt_upload"),
    (LEARNER, "POST", "attempt_discard delete_attempt reveal_hint reveal_point"),
    (LEARNER | TEACHER, "GET", "attempt_audio"),
    (TEACHERS, "GET", "classes prompt_choices export_findings"),
    (TEACHERS, "POST", "save_phrase"),
    ({"other_teacher"}, "POST", "answer_invitation"),  # Being invited gives them nothing else.
    (TEACHER, "GET", "class class_settings join_code roster class_learner new_assignment edit_assignment"),
    (TEACHER, "POST", "archive_class unarchive_class invite_co_teacher remove_teacher import_roster print_slips"),
    (TEACHER, "POST", "reset_learner remove_learner delete_assignment release_feedback"),
    (TEACHER, "POST", "grant_extension withdraw_extension remove_phrase"),
    (TEACHER, "GET", "results results_status reteach projector export_assignment export_class mark_again"),
    (TEACHER, "GET", "class_trends learner_trend review_queue review_point review review_state review_point_state"),
    (TEACHER, "GET", "prompt edit_prompt prompt_audio prompt_picture"),
    (TEACHER, "POST", "retry_prompt_audio check_prompt duplicate_prompt set_prompt_status delete_prompt"),
    (AUTHORS, "GET", "prompts new_prompt import_prompts prompts_template export_prompts"),
    (AUTHORS, "GET", "agreement scoring_model scoring_report_json"),
    (ADMINISTRATOR, "GET", "accounts invite_teacher account operations privacy person_data class_data audit_log"),
    (ADMINISTRATOR, "POST", "adopt_class reset_account retry_all retry_attempt fit_scoring_model"),
    (ADMINISTRATOR, "POST", "export_person_data export_class_data"),
]
ROUTES = {name: (allowed, method) for allowed, method, names in TABLE for name in names.split()}
SOCKETS = {"attempt_socket": LEARNER, "results_socket": TEACHER}


@pytest.fixture
def clients(cast):
    return {role: signed_in(getattr(cast, role)) for role in SIGNED_IN} | {"visitor": Client()}


@pytest.fixture
def addresses(cast):
    prompt = make_prompt(cast.teacher, audio=ContentFile(b"sound", "a.mp3"), picture=ContentFile(b"picture", "a.png"))
    assignment = make_assignment(cast.classroom, prompt)
    practice, marked = answer(cast.learner, prompt), answer(cast.learner, prompt, assignment)
    failed = hand_in(cast.learner, prompt)
    Attempt.objects.filter(id=failed.id).update(state=Attempt.State.FAILED)
    unfinished = start_attempt(cast.learner, prompt)
    finished_class = Classroom.objects.create(name="Last year", archived=True)
    invitation = cast.classroom.memberships.create(user=cast.other_teacher, role=Membership.Role.INVITED)
    classes.change_join_code(cast.classroom)
    [slip] = slips.issue([make_user("newcomer")])
    values = {
        **dict.fromkeys(["account_id", "user_id", "learner_id"], cast.learner.id),
        "assignment_id": assignment.id,
        "attempt_id": marked.id,
        "other_id": practice.id,
        "classroom_id": cast.classroom.id,
        "membership_id": cast.learner.memberships.get().id,
        "prompt_id": prompt.id,
        "key_point_id": prompt.key_points.first().id,
        "phrase_id": cast.teacher.saved_phrases.create(text="Well done").id,
        "code": cast.classroom.join_code,
        "token": "a-guess",
        "take": uuid.uuid4(),
        "name": "reading",
        "number": 4,
        "chunk_count": 1,
    }
    special = {
        "use_slip": {"code": slip.code},
        "answer_invitation": {"membership_id": invitation.id},
        "remove_teacher": {"membership_id": invitation.id},
        "delete_attempt": {"attempt_id": practice.id},
        "retry_attempt": {"attempt_id": failed.id},
        **{name: {"attempt_id": unfinished.id} for name in ("attempt_chunk", "attempt_stop", "attempt_discard")},
        **{name: {"classroom_id": finished_class.id} for name in ("class_data", "export_class_data")},
    }
    return {
        route.name: reverse(
            route.name, kwargs={key: (values | special.get(route.name, {}))[key] for key in route.pattern.converters}
        )
        for route in urlpatterns
    }


@contextmanager
def undone(client):
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)


def is_refused(response):
    return response.status_code in (404, 405) or response.get("Location", "").startswith("/sign-in/?next=")


def test_every_route_is_listed_once():
    assert sorted(name for *_, names in TABLE for name in names.split()) == sorted(each.name for each in urlpatterns)
    assert sorted(SOCKETS) == sorted(route.name for route in socket_routes)


def test_each_address_admits_exactly_those_listed(clients, addresses):
    mistakes = []
    for name, (allowed, method) in ROUTES.items():
        if name == "scoring_report_json":
            Fit.objects.create(report={"answers": 0})
        for role, client in clients.items():
            # Whoever is refused is refused by either method.
            for tried in [method] if role in allowed else ["GET", "POST"]:
                with undone(client):
                    response = client.generic(tried, addresses[name])
                if is_refused(response) == (role in allowed):
                    mistakes.append((name, role, tried, response.status_code))
        Fit.objects.all().delete()
    assert not mistakes


def test_what_is_listed_as_a_change_cannot_be_made_by_following_a_link(clients, addresses):
    changes = {name: allowed for name, (allowed, method) in ROUTES.items() if method == "POST"}
    del changes["set_language"]  # Django's own, which only redirects on a GET.
    statuses = {name: clients[min(allowed)].get(addresses[name]).status_code for name, allowed in changes.items()}
    assert statuses == dict.fromkeys(changes, 405)


def test_each_socket_admits_exactly_those_listed(site, cast, clients):
    attempt = hand_in(cast.learner, cast.prompt, cast.assignment)
    subjects = {"attempt_socket": attempt.id, "results_socket": cast.assignment.id}

    def is_admitted(route, client):
        path = "/" + str(route.pattern).replace("<uuid:subject_id>", str(subjects[route.name]))
        try:
            with open_socket(site, path, client) as socket:
                return bool(socket.recv(60))
        except InvalidStatus:
            return False

    admitted = {route.name: {role for role in clients if is_admitted(route, clients[role])} for route in socket_routes}
    assert admitted == SOCKETS
