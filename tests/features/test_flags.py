import json
from pathlib import Path
from unittest.mock import Mock

import pytest

from scoring.features.repeats import find_repeats
from scoring.flags.copying import copied_spans
from scoring.keypoints.findings import Finding, Verdict
from scoring.pipeline import analyse
from scoring.prompt import Prompt
from scoring.prompt_files import read_prompt
from scoring.speech.transcript import Transcript
from tests.support.doubles import SPOKEN_ANSWER, QuotingDetector

ROOT = Path(__file__).parents[2]
PROMPT = read_prompt(SPOKEN_ANSWER.with_name("bike-share.yaml"))
DEFINITION = "Mimicry is the close resemblance of one living thing to another that helps it to survive."
SOURCE = f"{DEFINITION} Some orchids look and smell like female bees, and so males carry their pollen for no reward."


def flags(text, prompt=PROMPT, shown=()):
    return analyse(prompt, Transcript.from_text(text), QuotingDetector(), shown).flags


def test_an_answer_in_the_learners_own_words_has_no_flag():
    assert flags(SPOKEN_ANSWER.with_suffix(".txt").read_text()) == ()


@pytest.mark.parametrize("material", ["reading", "listening"])
def test_reciting_a_source_is_copying(material):
    assert flags(getattr(PROMPT, material).lower()) == ("copied",)


def test_copying_is_found_through_fillers_and_misheard_words():
    words = f"Okay so. {SOURCE} That's all.".replace("living", "um, leaving").replace("orchids", "orchards").split()
    assert copied_spans(words, ["Another text.", SOURCE]) == ((2, len(words) - 2),)


@pytest.mark.parametrize(
    "text",
    [
        f"The reading says {DEFINITION} The flower example shows it.",
        "The close resemblance of one plant, like female bees, tricks them, and so males carry it around.",
    ],
)
def test_quoting_a_definition_or_a_term_is_not_copying(text):
    assert copied_spans(text.split(), [SOURCE]) == ()


def test_only_a_definition_is_copying():
    assert copied_spans(DEFINITION.split(), [SOURCE]) == ((0, 16),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "My favourite food is pizza because my grandmother cooks it on Sundays with cheese and tomatoes.",
            ("off_topic",),
        ),
        (
            "La universidad quiere poner bicicletas para los estudiantes pero ella piensa que es mala idea.",
            ("not_english",),
        ),
        ("I am sorry, I do not know what to say.", ()),
    ],
)
def test_other_subjects_and_languages(text, expected):
    assert flags(text) == expected


def test_english_without_its_small_words_is_still_english():
    prompt = Prompt("Explain mimicry.", ("Orchids trick bees.",), reading=SOURCE)
    assert flags("Orchids look female bees. Males come, carry pollen, plant survive, get nothing.", prompt) == ()


def test_no_passable_answer_in_the_corpus_is_flagged():
    bank = {row["id"]: row for row in map(json.loads, (ROOT / "feedback" / "bank.jsonl").read_text().splitlines())}
    for row in map(json.loads, (ROOT / "corpus" / "rated.jsonl").read_text().splitlines()):
        texts = bank[row["prompt_id"]]
        points = tuple(point["text"] for point in row["key_points"])
        prompt = Prompt(texts["question"], points, texts["reading"], texts["listening"], texts["sample"])
        verdicts = (Verdict.FULL if point["label"] == 1 else Verdict.MISSING for point in row["key_points"])
        labels = Mock(detect=Mock(return_value=[Finding(verdict, 0, 1, ()) for verdict in verdicts]))
        assert row["holistic"] < 2 or not analyse(prompt, Transcript.from_text(row["response"]), labels).flags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The the plan is, um, is good", [(0, 1), (3, 4)]),
        ("She says, she says it works", [(0, 2)]),
        ("I... I I agree", [(0, 1), (1, 2)]),
        ("He said that that was very very good", []),
        ("They go by bus. Bus fares are high", []),
        ("", []),
    ],
)
def test_repeats(text, expected):
    assert find_repeats(text.split()) == expected
