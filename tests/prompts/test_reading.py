import io
import json
from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from scoring.errors import InputError
from scoring.prompt_sets import attachments, media
from scoring.prompt_sets.content import Point, PromptContent, clean_point, clean_text
from scoring.prompt_sets.reading import read_prompt_set
from scoring.prompt_sets.writing import EXAMPLE, prompts_table
from scoring.tables.writing import Format, write_table
from tests.support.prompt_files import mp3, photo, table, wav, zipped

POINTS = ["Good: he’d stop being late", "3.5 million riders; few cafés", "No"]
TEXTS = {"id": "007", "title": "Bikes", "question": "Why, “exactly”?", "listening": "Zoë: Will you?\nIdris: It’s €30."}
PROMPT = PromptContent(**TEXTS, key_points=tuple(map(Point, POINTS)))
NUMBERED = [[*TEXTS, "key point 1", "key point 2", "key point 3"], [*TEXTS.values(), *POINTS]]
MAPPING = TEXTS | {"key_points": POINTS}


def read(data, name="prompts.csv", **options):
    data = data.encode() if isinstance(data, str) else data
    return [entry.content for entry in read_prompt_set(io.BytesIO(data), name, **options).entries]


def one_cell(*markers):
    points = "\r\n".join(marker + point for marker, point in zip(markers, POINTS, strict=True))
    return table([*TEXTS, "Key Points"], [*TEXTS.values(), points])


SAVED_WAYS = {
    "clean.csv": table(*NUMBERED),
    "european.csv": table(*NUMBERED, delimiter=";", encoding="cp1252"),
    "unicode.txt": table(*NUMBERED, delimiter="\t", encoding="utf-16"),
    "titled.csv": table(["Term one"], [], [name.upper() for name in NUMBERED[0]], NUMBERED[1], [""] * 7),
    "book.xlsx": write_table(NUMBERED[0], NUMBERED[1:], Format.XLSX),
    "numbers.csv": one_cell("1. ", "2) ", "(3) "),
    "letters.csv": one_cell("a) ", "b) ", "c) "),
    "bullets.csv": one_cell("• ", "- ", "\uf0b7\t"),
    "list.yaml": yaml.safe_dump([MAPPING]),
    "wrapped.yml": yaml.safe_dump({"prompts": [MAPPING]}, allow_unicode=True),
    "list.json": json.dumps([MAPPING], indent=2),
    "lines.jsonl": json.dumps(MAPPING) + "\n\n",
    "unnamed": json.dumps(MAPPING),
    "mac.zip": zipped({"Term/p.csv": table(*NUMBERED), "__MACOSX/Term/._p.csv": "x", "Term/~$p.xlsx": "x"}),
}


@pytest.mark.parametrize("name", SAVED_WAYS)
def test_every_way_of_saving_gives_the_same_prompt(name):
    assert read(SAVED_WAYS[name], name) == [PROMPT]


@pytest.mark.parametrize(
    "text", ["3.5 million", "2 - 3 hours", "-5 degrees", "1990s music", "A. gambiae bites", "30 euros"]
)
def test_a_point_that_only_looks_numbered_is_left_whole(text):
    assert clean_point(text, 0) == text


def test_yaml_is_read_as_written():
    source = "- &first\n  question: No\n  key points:\n    - Good: cheap\n    - {text: 12:30, weight: 2}\n"
    first, second = read(source + "- <<: *first\n  id: b", "p.yaml")
    assert (first.question, first.key_points) == ("No", (Point("Good: cheap"), Point("12:30", 2)))
    assert second == replace(first, id="b")


@pytest.mark.parametrize(("written", "seconds"), [("45", 45), ("45.0", 45), ("45 s", 45), ("1:30", 90), ("2 min", 120)])
def test_a_timing_is_read_as_people_type_it(written, seconds):
    assert read(table(["question", "key points", "speak"], ["Why?", "Because", written]))[0].speak_s == seconds


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        ("Question", "", "the question is empty"),
        ("Question", "x" * 2001, "2,001 characters"),
        ("Key points", "", "1 to 20 key points, and this has 0"),
        ("Key points", "\n".join("abcdefghijklmnopqrstu"), "this has 21"),
        ("Key points", "1. Bees fly 2. Wasps sting", "several key points on one line"),
        ("Key points", "1. Bees\nfly\n2. Wasps sting", "“fly” has no number"),
        ("Key points", "#NAME?", "took this for a formula"),
        ("Speak", "181", "from 1 to 180"),
        ("Speak", "01:00:00", "whole number of seconds"),
        ("Weight 1", "0", "a weight is a number"),
        ("Weight 1", "NaN", "a weight is a number"),
        ("Hint 2", "Look again", "no key point 2"),
        ("Source 1", "Never said", "not in the reading or the listening"),
        ("Status", "live", "draft, published or archived"),
        ("Audio", "talk.mp3", "in a zip"),
        ("ID", "first", "row 2 also has the id"),
    ],
)
def test_an_error_names_its_row_and_column(column, text, message):
    good = {"ID": "first", "Question": "Why?", "Key points": "Because"}
    good.setdefault(column, "")
    bad = good | {"ID": "second", column: text}
    with pytest.raises(InputError, match=f"^Row 3, column “{column}”: .*{message}"):
        read(table(good, good.values(), bad.values()))


@pytest.mark.parametrize("text", ["1.5", "1,5", " 1.50 ", "1.5E+00", "１．５"])
def test_a_weight_is_read_however_it_is_spelled(text):
    [prompt] = read(table(["question", "key point 1", "weight 1"], ["Why?", "Because", text]))
    assert prompt.key_points[0].weight == 1.5


def test_every_bad_row_is_reported_at_once():
    with pytest.raises(InputError, match=r"^Row 2.*\nRow 4"):
        read(table(["question", "key points"], ["Why?", ""], ["How?", "Thus"], ["", "Thus"]))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("p.csv", "question,listenning,key points\nWhy?,Hello,Because", "Did you mean “listening”"),
        ("p.csv", "question,sample\nWhy?,Because", "no column called “key points”"),
        ("p.csv", "question,key points\n", "no prompts"),
        ("p.csv", "question,key points\n" + "Why?,Because\n" * 5001, "more than 5,000"),
        (
            "p.yaml",
            "question: A\nkey_points: [a]\nquestion: B",
            "Prompt 1 .line 1., key “question”: this is given twice",
        ),
        ("p.yaml", "question: !custom Why?\nkey_points: [a]", "tags are not read"),
        ("p.yaml", "key_points: " + "[" * 50 + "]" * 50, "nested too deeply"),
        ("p.json", '[{"question":\n"Why?",}]', "Line 2: this is not valid JSON"),
        ("p.zip", zipped({"a.csv": "", "b.csv": ""}), "both “a.csv” and “b.csv”"),
        ("p.numbers", zipped({"Index/Document.iwa": ""}), "export as xlsx or CSV"),
        ("p.zip", zipped({"../p.csv": table(*NUMBERED)}), "points outside it"),
        ("p.zip", SAVED_WAYS["mac.zip"][:200], "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(name, data, message):
    with pytest.raises(InputError, match=message):
        read(data, name)


def test_a_zip_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(attachments, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        read(zipped({"p.csv": table(*NUMBERED), "talk.wav": bytes(1000)}), "p.zip")


def with_audio(name):
    return table(["question", "key points", "audio"], ["Why?", "Because", name])


@pytest.mark.parametrize("written", ["sound/Café.mp3", "sound\\Café.mp3", "café.MP3"])
def test_audio_is_found_in_a_zip_and_an_mp3_is_kept_as_it_is(written):
    [prompt] = read(zipped({"Term/p.csv": with_audio(written), "Term/sound/Cafe\u0301.mp3": mp3()}), "p.zip")
    assert (prompt.audio.read(), prompt.audio.name[-4:]) == (mp3(), ".mp3")
    assert prompt.audio.duration_s == pytest.approx(2, abs=0.2)


def test_audio_comes_only_from_the_folder_of_the_prompts(tmp_path):
    (tmp_path / "term").mkdir()
    for path in ("outside.wav", "term/inside.wav"):
        (tmp_path / path).write_bytes(wav())
    opener = attachments.folder_opener(tmp_path / "term")
    assert read(with_audio("inside.wav"), attachments=opener)[0].audio.read() == wav()
    with pytest.raises(InputError, match="same folder"):
        read(with_audio("../outside.wav"), attachments=opener)


def test_prompts_without_ids_get_the_same_distinct_ones_every_time():
    data = table(
        ["question", "reading", "key points"], ["Summarise.", "Bees.", "Bees"], ["Summarise.", "Ants.", "Ants"]
    )
    assert len({prompt.id for prompt in read(data) + read(data)}) == 2


def test_a_photo_is_turned_upright_made_smaller_and_stripped():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"  # Orientation and make.
    image = Image.open(io.BytesIO(media.picture(lambda: photo((3200, 800), exif=exif)).read()))
    assert (image.size, dict(image.getexif())) == ((400, 1600), {})


@pytest.mark.parametrize("data", [b'<svg xmlns="http://www.w3.org/2000/svg"/>', photo()[:400], b""], ids=len)
def test_what_is_not_a_whole_picture_is_refused(data):
    with pytest.raises(InputError, match="not a picture"):
        media.picture(lambda: data)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.text("aé1.-=@'\",; \t\n\r\x0b\u200b•", max_size=12), st.sampled_from(Format))
def test_any_text_survives_export_and_import(text, file_format):
    point = Point(clean_point(text, 0) or "Something", 0.5)
    prompt = replace(EXAMPLE, reading=clean_text(text), key_points=(point, *EXAMPLE.key_points))
    assert read(prompts_table([prompt], file_format), f"p.{file_format}") == [prompt]
