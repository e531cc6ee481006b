import pytest

from scoring.keypoints.findings import Verdict
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint
from scoring.keypoints.mapping import map_labels

ANSWER = LabelledAnswer(
    "a",
    "p",
    "",
    "Well, the fee is thirty dollars. She hates it.",
    (
        LabelledPoint("Fee", 1.0, spans=((1, 6),)),
        LabelledPoint("Opinion", 0.5, spans=((6, 9),)),
        LabelledPoint("Other"),
    ),
)


def told(mapped):
    words = mapped.answer.words
    return [" ".join(words[start:end]) for point in mapped.answer.key_points for start, end in point.spans or ()]


def test_spelling_is_not_an_error():
    mapped = map_labels(ANSWER, "well um the fee is $30, she hates it")
    assert (mapped.word_errors, mapped.reference_words, mapped.lost_points) == (0, 9, 0)
    assert told(mapped) == ["the fee is $30,", "she hates it"]


def test_spans_follow_substitutions_insertions_and_deletions():
    mapped = map_labels(ANSWER, "The tea is about thirty dollars. She hates eat.")
    assert mapped.word_errors == 4
    assert told(mapped) == ["The tea is about thirty dollars.", "She hates eat."]


@pytest.mark.parametrize("ending", ["", "Sea gates eat."])
def test_a_point_with_no_word_recognised_is_lost(ending):
    mapped = map_labels(ANSWER, f"Well, the fee is thirty dollars. {ending}")
    assert mapped.lost_points == 1
    assert [point.verdict for point in mapped.answer.key_points] == [Verdict.FULL, Verdict.MISSING, Verdict.MISSING]
    assert mapped.answer.key_points[2].spans is None
