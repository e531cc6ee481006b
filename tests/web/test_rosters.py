import json
import subprocess
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from feedback.access.classes import resettable_accounts, taught_classes
from feedback.actions import classes, slips
from feedback.models import Classroom, User
from feedback.roster_files import COLUMNS, entries_in, with_usernames
from scoring.errors import InputError
from scoring.tables.reading import read_table
from tests.support.cast import PASSWORD, make_class, signed_in
from tests.support.servers import MANAGE, product_environment

ROSTER = "name,username,email\nJosé Muñoz,,\nJosé Muñoz,,\n李明,007,ming@example.org\nAna Ruiz,,home@example.org\n"


def people_in(text):
    entries = with_usernames(entries_in(read_table(text.encode(), COLUMNS)))
    return [(entry.name, entry.username) for entry in entries]


def preview(teacher, classroom, text):
    file = SimpleUploadedFile("roster.csv", text.encode())
    return signed_in(teacher).post(reverse("roster", args=[classroom.id]), {"file": file})


def import_on_page(teacher, classroom, text):
    context = preview(teacher, classroom, text).context
    signed_in(teacher).post(reverse("import_roster", args=[classroom.id]), {"roster": context["roster"]})
    return [(placed.entry.username, placed.outcome) for placed in context["placements"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Surname;First Name\nMuñoz;José  María\n", [("José María Muñoz", "jose.maria.munoz")]),
        ("Name,Surname\nAna,Ruiz\nBen Ode,Ode\n", [("Ana Ruiz", "ana.ruiz"), ("Ben Ode", "ben.ode")]),
        ("name\nИван Петров\n李明\n-----\n", [("Иван Петров", "ivan.petrov"), ("李明", "liming")]),
        ("name,username\nAna,\nAna,\nBo,ANA\nBo,ana\n", [("Ana", "ana2"), ("Ana", "ana3"), ("Bo", "ana")]),
        ("name\nMaría de los Ángeles Fernández Ruiz\n", [("María de los Ángeles Fernández Ruiz", "maria.ruiz")]),
    ],
)
def test_names_and_user_names(text, expected):
    assert people_in(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("first name,email\nAna,\n", "needs a column called “name”"),
        ("name\nJos\ufffd\n", "Row 2: The row has a damaged character"),
        ("name\n", "nobody under the headings"),
        ("name,username\n,ana\n", "Row 2: The name is missing"),
        ("name,username\nAna,a\n\nBen,A\n", "Row 4: The user name “a” is also in row 2"),
        ("name,username\nAna,ana ruiz\n", "Row 2: The user name “ana ruiz” may have only"),
        ("name,username\nAna,1.23E+11\n", "Row 2: The spreadsheet has rounded"),
        ("name,email\nAna,none\nBen,ben@\n", "Row 2: “none” is not an email.*\nRow 3"),
        (f"name\n{'a' * 201}\n", "Row 2: The name is too long"),
    ],
)
def test_a_faulty_roster_names_its_rows(text, message):
    with pytest.raises(InputError, match=message):
        people_in(text)


def test_checking_needs_no_database_and_stores_nothing(tmp_path):
    (roster := tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-16")
    command = [*MANAGE, "import_roster", roster, "--class", "Year 9", "--check"]
    lines = subprocess.check_output(command, env=product_environment(tmp_path / "data")).splitlines()
    assert [json.loads(line) for line in lines][1:3] == [
        {"name": "José Muñoz", "username": "jose.munoz2", "email": ""},
        {"name": "李明", "username": "007", "email": "ming@example.org"},
    ]
    assert list(tmp_path.iterdir()) == [roster]


def test_the_command_makes_the_class_once(cast, tmp_path, monkeypatch):
    monkeypatch.setattr("feedback.management.commands.import_roster.call_command", lambda *_, **__: None)
    (roster := tmp_path / "roster.csv").write_text(ROSTER + "Learner,learner,\nAdministrator,administrator,\n")
    for options in (["--class=Year 11", "--teacher=Teacher"], ["--class=year 11"]):
        call_command("import_roster", roster, *options, stdout=StringIO(), stderr=(warnings := StringIO()))
    classroom = Classroom.objects.get(name__iexact="Year 11")
    assert classroom in taught_classes(cast.teacher)
    assert (classroom.learners().count(), resettable_accounts(classroom).count()) == (5, 4)
    assert "Row 7 was left out" in warnings.getvalue()


def test_a_preview_stores_nothing_and_a_second_import_changes_nothing(cast):
    before = User.objects.count()
    assert "jose.munoz2" in preview(cast.teacher, cast.classroom, ROSTER).text
    assert User.objects.count() == before
    usernames = ["jose.munoz", "jose.munoz2", "007", "ana.ruiz"]
    assert import_on_page(cast.teacher, cast.classroom, ROSTER) == [(name, "new") for name in usernames]
    assert import_on_page(cast.teacher, cast.classroom, ROSTER) == [(name, "present") for name in usernames]
    assert User.objects.count() == before + 4
    printed = signed_in(cast.teacher).post(reverse("print_slips", args=[cast.classroom.id])).context["slips"]
    assert sorted(slips.holder_of(slip.code).username for slip in printed) == sorted(usernames)


def test_a_later_roster_adds_only_who_is_new(cast):
    import_on_page(cast.teacher, cast.classroom, ROSTER)
    classes.remove_learner(cast.classroom.memberships.get(user__username="007"))
    later = 'name,email\nAna Ruiz,other@example.org\n"RUIZ, Ana",home@example.org\n李明,\n'
    expected = [("ana.ruiz2", "new"), ("ana.ruiz", "present"), ("007", "enrolled")]
    assert import_on_page(cast.teacher, cast.classroom, later) == expected


def test_listing_an_account_gives_a_teacher_no_hold_on_it(cast):
    listed = "name,username\nLearner,learner\nAdministrator,ADMINISTRATOR\nTeacher,teacher\nStranger,\n"
    outcomes = import_on_page(cast.other_teacher, cast.other_classroom, listed)
    assert outcomes == [("learner", "taken"), ("administrator", "taken"), ("teacher", "taken"), ("stranger2", "new")]
    assert [user.username for user in cast.other_classroom.learners()] == ["stranger2"]


def test_a_teachers_own_learner_keeps_their_account_in_a_second_class(cast):
    second = make_class("Club", [cast.teacher])
    listed = "name,username\nLearner,learner\nSomeone Else,classmate\n"
    assert import_on_page(cast.teacher, second, listed) == [("learner", "enrolled"), ("classmate", "taken")]
    assert second.learners().get().check_password(PASSWORD)
    assert not resettable_accounts(second).exists()


def test_typed_names_stay_text_and_faults_are_shown(cast):
    client, page = signed_in(cast.teacher), reverse("roster", args=[cast.classroom.id])
    assert "&lt;b&gt;Ruiz, Ana" in client.post(page, {"names": "<b>Ruiz, Ana\r\n\r\nBen"}).text
    assert "one or the other" in client.post(page).text
    assert "No row of headings" in preview(cast.teacher, cast.classroom, "Ana\nBen\n").text
    assert "did not arrive whole" in client.post(reverse("import_roster", args=[cast.classroom.id]), follow=True).text
