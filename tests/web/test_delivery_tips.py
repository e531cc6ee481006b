from dataclasses import replace

import pytest

from feedback.delivery_tips import delivery_tip
from scoring.speech.transcript import Transcript

HUNDRED_WORDS = " ".join(f"word{number}" for number in range(100))


@pytest.mark.parametrize(
    ("opening", "speech", "expected"),
    [
        ("", [(0, 45)], "easy to follow"),
        ("", [(0, 8)], "speak for longer"),
        ("", [(0, 25)], "Slow down"),
        ("", [(0, 80)], "small groups"),
        ("", [(0, 20), (23, 50), (54, 59)], "note one word"),
        ("The the plan plan is is", [(0, 45)], "short breath"),
    ],
)
def test_the_tip_is_about_the_largest_trouble(opening, speech, expected):
    assert expected in delivery_tip(replace(Transcript.from_text(f"{opening} {HUNDRED_WORDS}"), speech=tuple(speech)))


def test_a_typed_answer_has_no_tip():
    assert delivery_tip(Transcript.from_text(HUNDRED_WORDS)) is None
