import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from feedback.access.prompts import assignable_prompts
from feedback.actions.attempts import start_attempt
from feedback.marking import mark
from feedback.models import Attempt, Prompt
from scoring.prompt_sets.content import Point
from tests.support.authoring import edit, form_data, points_of, stored, write
from tests.support.cast import KEY_POINTS, answer, make_assignment, make_prompt, signed_in
from tests.support.prompt_files import mp3, photo


def page(user, name, *arguments, **query):
    return signed_in(user).get(reverse(name, args=arguments), query)


def post(user, name, prompt, **data):
    return signed_in(user).post(reverse(name, args=[prompt.id]), data)


def titles(response):
    return [version.prompt.title for version in response.context["found"].versions]


def test_a_question_and_one_point_make_a_private_draft(cast):
    prompt = write(cast.teacher, ["", "1. Bees carry pollen", ""])
    content = stored(prompt)
    assert (content.title, content.key_points) == ("Why do bees matter?", (Point("Bees carry pollen"),))
    assert (content.status, content.shared) == ("draft", False)
    assert post(cast.teacher, "start_practice", prompt).status_code == 302
    assert post(cast.learner, "start_practice", prompt).status_code == 404


def test_a_prompt_reaches_the_authors_classes_and_then_the_school(cast):
    prompt = write(cast.teacher, title="Mine", publish="yes")

    def reach():
        return (
            "Mine" in titles(page(cast.learner, "library")),
            "Mine" in titles(page(cast.stranger, "library")),
            page(cast.other_teacher, "prompt", prompt.id).status_code == 200,
            prompt in assignable_prompts(cast.other_teacher),
        )

    assert reach() == (True, False, False, False)
    edit(cast.teacher, prompt, shared=True)
    assert reach() == (True, True, True, True)
    post(cast.teacher, "set_prompt_status", prompt, status="archived")
    assert reach() == (False, False, False, False)


@pytest.mark.parametrize(
    ("points", "fields", "message"),
    [
        (["Typed point"], {"question": " "}, "This field is required"),
        (["Typed point"], {"speak_s": 181}, "less than or equal to 180"),
        (["Typed point"], {"audio": b"words"}, "not a recording"),
        (["Typed point"], {"picture": b"<svg/>"}, "not a picture"),
        (["Typed point"] * 21, {}, "1 to 20 key points"),
        ([{"text": "Typed point", "weight": 0}], {}, "greater than or equal to 0.1"),
        ([{"text": "Typed point", "source": "Elsewhere"}], {}, "not in the reading"),
    ],
)
def test_a_refused_save_says_why_and_keeps_what_was_typed(cast, points, fields, message):
    response = signed_in(cast.teacher).post(reverse("new_prompt"), form_data(points, reading="Typed text", **fields))
    assert all(text in response.text for text in (message, "Typed point", "Typed text"))
    assert not cast.teacher.prompts.exists()


def test_the_second_of_two_authors_is_warned_and_may_then_insist(cast):
    edit(cast.administrator, cast.prompt, reading="First")
    response = edit(cast.administrator, cast.prompt, reading="Second", revision=0)
    assert (response.status_code, stored(cast.prompt).reading) == (409, "First")
    assert "Second" in response.text
    edit(cast.administrator, cast.prompt, reading="Second", revision=response.context["form"]["revision"].value())
    assert stored(cast.prompt).reading == "Second"


def test_only_an_edit_to_what_was_answered_makes_a_version(cast):
    edit(cast.administrator, cast.prompt, question="Before any answer?")
    attempt = answer(cast.learner, cast.prompt, cast.assignment)
    points = points_of(cast.prompt)
    edit(cast.administrator, cast.prompt, [points[0] | {"source": "many crops"}, *points[1:]], title="Renamed")
    assert [version.number for version in cast.prompt.versions.all()] == [1]
    assert attempt.version.wordings.get(number=1).source.passage == "Many crops"

    edit(cast.administrator, cast.prompt, [points[1], points[0] | {"text": "Reworded"}, "New"])
    identities = [point["identity"] for point in points_of(cast.prompt)]
    assert cast.prompt.current_version().number == 2
    assert identities[:2] == [points[1]["identity"], points[0]["identity"]]
    assert [point.wording.text for point in mark(Attempt.objects.get(id=attempt.id)).points] == KEY_POINTS


def test_a_point_cannot_take_the_identity_of_another_prompts(cast):
    foreign = points_of(cast.prompt)[0]
    assert points_of(write(cast.teacher, [foreign]))[0]["identity"] != foreign["identity"]


def test_a_file_is_kept_while_any_prompt_uses_it(cast, django_capture_on_commit_callbacks):
    prompt = write(cast.teacher, audio=mp3(), picture=photo(), listening="Hum.")
    names = [stored(prompt).audio.name, stored(prompt).picture.name]
    post(cast.teacher, "duplicate_prompt", prompt)
    copy = cast.teacher.prompts.get(title__startswith="Copy of")
    start_attempt(cast.teacher, copy)
    with django_capture_on_commit_callbacks(execute=True):
        edit(cast.teacher, prompt, remove_audio=True, remove_picture=True)
    assert (stored(prompt).audio, stored(prompt).picture) == (None, None)
    assert page(cast.teacher, "prompt_audio", copy.id).content == mp3()
    assert page(cast.teacher, "prompt_picture", copy.id)["Content-Type"] == "image/jpeg"
    with django_capture_on_commit_callbacks(execute=True):
        post(cast.teacher, "delete_prompt", copy)
    assert not any(map(default_storage.exists, names))


def test_an_answered_or_assigned_prompt_cannot_be_deleted(cast):
    answered, assigned = make_prompt(cast.teacher), make_prompt(cast.teacher)
    answer(cast.learner, answered)
    make_assignment(cast.classroom, assigned)
    for prompt in (answered, assigned):
        post(cast.teacher, "delete_prompt", prompt)
    assert cast.teacher.prompts.count() == 2


def test_only_those_who_may_are_let_in(cast):
    private = make_prompt(cast.teacher)
    for name in ("prompts", "new_prompt", "import_prompts", "prompts_template", "export_prompts"):
        assert (page(cast.teacher, name).status_code, page(cast.learner, name).status_code) == (200, 404)
    reading = ("prompt", "check_prompt", "duplicate_prompt", "retry_prompt_audio")
    changing = ("edit_prompt", "set_prompt_status", "delete_prompt")
    refused = [(cast.learner, cast.prompt), (cast.other_teacher, private), (cast.administrator, private)]
    for user, prompt in refused:
        assert {post(user, name, prompt).status_code for name in reading + changing} == {404}
    assert {post(cast.teacher, name, cast.prompt).status_code for name in changing} == {404}


def test_a_teacher_who_sits_a_test_cannot_read_its_prompts(cast):
    cast.classroom.memberships.create(user=cast.other_teacher, role="learner")
    make_assignment(cast.classroom, cast.prompt, mode="test")
    assert page(cast.other_teacher, "prompt", cast.prompt.id).status_code == 404


def test_the_library_searches_only_what_it_shows(cast):
    Prompt.objects.filter(id=make_prompt(title="The Café").id).update(level="B1", kind="story", tags=["food"])
    for query in ({"q": "CAFE food"}, {"level": "B1"}, {"kind": "story", "page": "nonsense"}):
        assert titles(page(cast.learner, "library", **query)) == ["The Café"]
    assert titles(page(cast.learner, "library", q="honey")) == []
    assert "honey" not in page(cast.learner, "library").text.lower()
