import pytest
from playwright.sync_api import expect

from feedback.models import Attempt
from scoring.speech import synthesis
from scoring.tables.writing import Format, write_table
from tests.support.authoring import do_jobs, stored
from tests.support.browsers import assert_accessible
from tests.support.doubles import work
from tests.support.programs import eventually
from tests.support.prompt_files import photo

pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def answer_aloud(page, title, words):
    page.goto("/practise/")
    button(page.get_by_role("listitem").filter(has_text=title), "Start").click()
    button(page, "Turn on the microphone").click()
    for _ in ("microphone", "reading"):
        button(page, "Continue").click()
    eventually(lambda: Attempt.objects.filter(state="recording", chunks__number=1).exists())
    button(page, "Stop and hand in").click()
    eventually(lambda: Attempt.objects.filter(state="queued").exists())
    work(words)
    expect(page.locator(".transcript").first).to_contain_text(words)


def test_a_written_prompt_and_an_imported_one_are_each_answered(cast, page_of):
    page = page_of(cast.teacher)
    page.goto("/prompts/new/")
    page.get_by_label("Title").fill("Busy ants")
    page.get_by_label("Reading").fill("Ants dig tunnels. Queens lay eggs.")
    page.get_by_label("Key point 1").fill("Queens lay eggs")
    page.keyboard.press("Enter")
    page.keyboard.type("Ants dig tunnels")
    button(page, "Move up").first.click()
    button(page, "Immediate 0/45").click()
    page.get_by_label("Picture", exact=True).set_input_files({"name": "a.jpg", "mimeType": "", "buffer": photo()})

    page.context.set_offline(True)
    button(page, "Save and publish").click()
    expect(page.get_by_text("That did not go through.")).to_be_visible()
    page.context.set_offline(False)
    button(page, "Save and publish").click()
    expect(page.get_by_text("Not saved yet.")).to_be_focused()
    assert_accessible(page)
    page.get_by_label("Question", exact=True).fill("Describe a nest.")
    button(page, "Save and publish").click()
    expect(page.get_by_text("The prompt is saved.")).to_be_visible()
    content = stored(cast.teacher.prompts.get())
    assert [point.text for point in content.key_points] == ["Ants dig tunnels", "Queens lay eggs"]
    assert (content.prepare_s, content.speak_s, bool(content.picture)) == (0, 45, True)

    page.get_by_label("Type any answer").fill("I think ants dig tunnels.")
    button(page, "Mark this answer").click()
    expect(page.get_by_text("Marking…")).to_be_visible()
    do_jobs()
    expect(page.get_by_text("Coverage: 50%")).to_be_visible()
    assert_accessible(page)

    row = ["Night moths", "Why do moths matter?", "Moths visit flowers.", "1. Moths visit flowers", 0]
    sheet = write_table(["Title", "Question", "Reading", "Key points", "Prepare"], [row], Format.XLSX)
    page.goto("/prompts/import/")
    page.get_by_label("File").set_input_files({"name": "term.xlsx", "mimeType": "", "buffer": sheet})
    button(page, "Preview").click()
    expect(page.get_by_text("1 to add, 0 to change")).to_be_visible()
    assert_accessible(page)
    button(page, "Import 1 prompt").click()
    expect(page.get_by_role("link", name="Night moths")).to_be_visible()

    page = page_of(cast.learner)
    for title, point in (("Busy ants", "Queens lay eggs"), ("Night moths", "Moths visit flowers")):
        answer_aloud(page, title, f"{point} in the night.")
        expect(page.locator(".point").filter(has_text=point)).to_contain_text("Covered")


def test_the_voice_arrives_while_a_learner_is_reading_the_script(cast, page_of, monkeypatch):
    monkeypatch.setattr(synthesis, "is_available", lambda: True)
    page = page_of(cast.learner)
    page.goto("/practise/")
    button(page, "Start").click()
    button(page, "Turn on the microphone").click()
    for _ in ("microphone", "reading"):
        button(page, "Continue").click()
    expect(page.get_by_text("There is no audio yet")).to_be_visible()
    do_jobs()
    expect(page.get_by_text("This is a synthetic voice.")).to_be_visible()
    page.wait_for_function("() => document.querySelector('audio').duration > 2")
