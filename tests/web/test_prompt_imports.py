import io
import json
import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from feedback.actions import bank, prompts
from feedback.actions.prompt_imports import plan_import
from feedback.actions.prompt_storing import ChangedMeanwhile, store_changes
from feedback.models import Prompt, PromptJob
from scoring.prompt_sets.reading import read_prompt_set
from scoring.prompt_sets.writing import EXAMPLE
from tests.support.authoring import do_jobs, edit, points_of, stored, write
from tests.support.cast import make_user, signed_in
from tests.support.prompt_files import mp3, photo, table, wav, zipped
from tests.support.servers import MANAGE, product_environment

HEADINGS = ["id", "question", "key points"]
BEES = table(HEADINGS, ["bees", "Why bees?", "Bees carry pollen\nHoney keeps for years"])


def upload(user, data, name="p.csv", **fields):
    return signed_in(user).post(reverse("import_prompts"), {"file": SimpleUploadedFile(name, data), **fields})


def imported(user, data, name="p.csv", **fields):
    """Previews and confirms. Returns how many were added, changed and unchanged."""
    plan = upload(user, data, name, **fields).context["plan"]
    assert upload(user, data, name, confirm=plan.fingerprint, **fields).status_code == 302
    return len(plan.added), len(plan.changed), len(plan.unchanged)


def download(user, name):
    return b"".join(signed_in(user).get(reverse(name)).streaming_content)


def plan_of(data, owner):
    return plan_import(read_prompt_set(io.BytesIO(data), "p.csv").entries, owner)


def test_a_preview_stores_nothing_and_a_repeat_changes_nothing(cast):
    assert "Honey keeps for years" in upload(cast.teacher, BEES).text
    assert not cast.teacher.prompts.exists()
    assert imported(cast.teacher, BEES, for_school=True) == (1, 0, 0)  # Which only an administrator may ask for.
    assert imported(cast.teacher, BEES) == (0, 0, 1)
    assert list(cast.teacher.prompts.values_list("status", "shared", "revision")) == [("published", False, 0)]
    assert imported(cast.administrator, BEES, for_school=True) == (1, 0, 0)
    assert Prompt.objects.get(owner=None, slug="bees").shared


def test_one_bad_row_stops_them_all(cast):
    response = upload(cast.teacher, BEES + b"wasps,Why wasps?,\r\n")
    assert "Row 3, column “key points”" in response.text
    assert not cast.teacher.prompts.exists()


def test_an_import_keeps_what_the_file_does_not_speak_of(cast):
    imported(cast.teacher, BEES)
    prompt = cast.teacher.prompts.get()
    pollen, honey = points_of(prompt)
    edit(cast.teacher, prompt, [pollen | {"hint": "Flowers", "weight": 2}, honey], title="Mine", reading="Kept.")
    reworded = table(HEADINGS, ["bees", "Why bees?", "Wasps hunt\nBees carry the pollen"])
    assert imported(cast.teacher, reworded) == (0, 1, 0)
    wasps, carried = points_of(prompt)
    assert (stored(prompt).title, stored(prompt).reading) == ("Mine", "Kept.")
    assert (carried["identity"], carried["hint"], carried["weight"]) == (pollen["identity"], "Flowers", 2)
    assert wasps["identity"] != honey["identity"]


def test_an_edit_since_the_preview_is_not_overwritten(cast):
    imported(cast.teacher, BEES)
    newer = BEES.replace(b"Why bees?", b"From the file?") + b"ants,Why ants?,Ants dig\r\n"
    plan = plan_of(newer, cast.teacher)
    edit(cast.teacher, cast.teacher.prompts.get(), question="From the editor?")
    assert "changed since the preview" in upload(cast.teacher, newer, confirm=plan.fingerprint).text
    with pytest.raises(ChangedMeanwhile):
        store_changes(plan.changes, cast.teacher)
    assert stored(cast.teacher.prompts.get()).question == "From the editor?"


def test_audio_is_left_to_the_background_and_still_counts_as_unchanged(cast):
    rows = table([*HEADINGS, "listening", "audio", "picture"], ["a", "Why?", "Hum", "", "a.wav", "a.jpg"])
    data = zipped({"p.csv": rows, "a.wav": wav(), "a.jpg": photo()})
    imported(cast.teacher, data, "p.zip")
    assert not PromptJob.objects.filter(is_awaited=True).exists()
    do_jobs(heard="A long hum.")
    content = stored(cast.teacher.prompts.get())
    assert (content.listening, content.audio.name[-4:], content.audio.duration_s) == ("A long hum.", ".mp3", 2)
    assert imported(cast.teacher, data, "p.zip") == (0, 0, 1)


def test_export_then_import_gives_the_same_prompts_and_audio(cast):
    point = {"text": "=1+1 is two", "weight": 1.5, "hint": "Add", "source": "one and one"}
    fields = {"reading": "One and one.\n\nTwo.", "tags": "a, b", "level": "B1", "prepare_s": 0, "listening": "Hum."}
    originals = [
        write(cast.teacher, [point], audio=wav(), **fields),
        write(cast.teacher, audio=mp3(3), listening="Mm."),
    ]
    write(cast.teacher, picture=photo(), picture_description="A ring")
    do_jobs()
    data = download(cast.teacher, "export_prompts")
    assert imported(cast.teacher, data, "p.zip") == (0, 0, 3)
    assert imported(cast.other_teacher, data, "p.zip") == (3, 0, 0)
    assert imported(cast.other_teacher, data, "p.zip") == (0, 0, 3)
    for original in originals:
        copy = stored(cast.other_teacher.prompts.get(slug=original.slug))
        assert (copy, copy.audio.read()) == (stored(original), stored(original).audio.read())


def test_the_template_imports_as_its_example(cast):
    imported(cast.teacher, download(cast.teacher, "prompts_template"), "p.xlsx")
    assert stored(cast.teacher.prompts.get()) == EXAMPLE


def test_an_import_writes_in_batches(cast, django_assert_max_num_queries):
    data = table(HEADINGS, *([number, "Why?", "One\nTwo"] for number in range(200)))
    with django_assert_max_num_queries(30):
        store_changes(plan_of(data, None).changes, None)
    assert Prompt.objects.filter(versions__wordings__text="Two").count() == 200


def test_check_prints_the_prompts_and_makes_no_data_directory(tmp_path):
    (tmp_path / "p.csv").write_bytes(BEES)
    command = [*MANAGE, "import_prompts", "--check", tmp_path / "p.csv"]
    printed = subprocess.check_output(command, env=product_environment(tmp_path / "data"))
    empty = dict.fromkeys(("kind", "reading", "listening", "sample"), "")
    points = ["Bees carry pollen", "Honey keeps for years"]
    assert json.loads(printed) == {"id": "bees", "question": "Why bees?", "key_points": points, **empty}
    assert not (tmp_path / "data").exists()


def test_the_commands_import_for_the_school_and_export_again(transactional_db, tmp_path, capsys):
    (tmp_path / "p.csv").write_bytes(BEES)
    teacher = make_user("teacher", is_teacher=True)
    call_command("import_prompts", tmp_path / "p.csv")
    call_command("export_prompts", tmp_path / "all.csv")
    call_command("import_prompts", tmp_path / "all.csv")
    assert capsys.readouterr().out.endswith("0 added, 0 changed, 115 unchanged.\n")
    call_command("import_prompts", tmp_path / "p.csv", owner="Teacher")
    assert set(Prompt.objects.filter(slug="bees").values_list("owner", "status", "shared")) == {
        (None, "published", True),
        (teacher.id, "published", False),
    }


def test_an_upgrade_updates_the_bank_but_never_a_schools_edits(cast, tmp_path, monkeypatch, django_assert_num_queries):
    bank.install_bank()
    built_in = Prompt.objects.exclude(bank_edition="").order_by("slug")
    assert built_in.exclude(level="").filter(shared=True, status="published").count() == 114
    with django_assert_num_queries(1):
        bank.install_bank()
    edited, archived, untouched = built_in[:3]
    edit(cast.administrator, edited, question="Ours?")
    prompts.set_status(archived, Prompt.Status.ARCHIVED)
    upgraded = [json.loads(line) | {"question": "Newer?"} for line in bank.BANK.read_text("utf-8").splitlines()]
    (tmp_path / "bank.jsonl").write_text("\n".join(map(json.dumps, upgraded)))
    monkeypatch.setattr(bank, "BANK", tmp_path / "bank.jsonl")
    bank.install_bank()
    assert (stored(edited).question, stored(archived).status) == ("Ours?", "archived")
    assert stored(untouched).question == "Newer?"
