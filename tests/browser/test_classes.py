import pytest
from django.urls import reverse
from playwright.sync_api import expect

from feedback.models import Assignment, User
from tests.support.browsers import PHONE, assert_accessible
from tests.support.cast import make_prompt

pytestmark = pytest.mark.browser

ROSTER = "Year 7, autumn\n\nFirst Name;Surname\nJosé;Muñoz\nZoë;O’Neill\n".encode("cp1252")


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()


def test_from_no_class_to_a_learner_with_a_test(site, cast, page_of, new_page):
    make_prompt(title="Ants in cities"), make_prompt(title="Wasps at home")
    User.objects.filter(id=cast.teacher.id).update(is_administrator=True)
    teacher = page_of(cast.teacher)
    teacher.goto(reverse("classes"))
    teacher.get_by_label("Name of the class").fill("Year 7")
    press(teacher, "Create class")

    press(teacher, "New assignment")
    press(teacher, "Add Bees on farms")
    teacher.get_by_label("Search").fill("wasps")
    expect(teacher.get_by_role("status")).to_have_text("1 prompt")
    press(teacher, "Add Wasps at home")
    press(teacher, "Up Wasps at home")
    teacher.get_by_label("Test:").check()
    teacher.get_by_label("Due").fill("2099-05-04T09:30")
    assert_accessible(teacher)
    press(teacher, "Set the assignment")
    expect(teacher.get_by_role("row", name="Wasps at home")).to_contain_text("Due Mon 4 May, 09:30")
    titles = Assignment.objects.get(mode="test").assigned.values_list("prompt__title", flat=True)
    assert list(titles) == ["Wasps at home", "Bees on farms"]

    press(teacher, "Add learners")
    teacher.get_by_label("A spreadsheet").set_input_files({"name": "7.csv", "mimeType": "text/csv", "buffer": ROSTER})
    press(teacher, "Preview")
    press(teacher, "Add 2 learners")
    expect(teacher.get_by_role("link", name="Zoë O’Neill")).to_be_visible()
    assert_accessible(teacher)
    press(teacher, "Print sign-in slips")
    code = teacher.get_by_role("listitem").filter(has_text="José Muñoz").locator(".code").inner_text()
    assert_accessible(teacher)

    learner = new_page(site, viewport=PHONE)
    learner.goto("/")
    press(learner, "I have a code")
    learner.get_by_label("Code").fill(code.lower())
    press(learner, "Continue")
    learner.get_by_label("New password").fill("otters hold hands")
    learner.get_by_label("Type the password again").fill("otters hold hands")
    assert_accessible(learner)
    press(learner, "Save and sign in")
    expect(learner.get_by_text("Next time, sign in as jose.munoz.")).to_be_visible()

    teacher.goto(reverse("accounts"))
    assert_accessible(teacher)
