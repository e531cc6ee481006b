from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.keypoints.formats import LabelledAnswer, LabelledPoint
from scoring.keypoints.mapping import map_labels

SAID = ["bees", "carry", "pollen", "between", "flowers", "farmers", "rent", "hives", "each", "spring"]
spans = st.lists(st.integers(0, len(SAID)), min_size=2, max_size=2, unique=True).map(lambda ends: tuple(sorted(ends)))


def mapped_words(span, heard):
    answer = LabelledAnswer("a", "p", "", " ".join(SAID), (LabelledPoint("Point", 1.0, spans=(span,)),))
    mapped = map_labels(answer, " ".join(heard))
    found = mapped.answer.key_points[0].spans or ()
    assert all(0 <= start < end <= len(heard) for start, end in found)
    assert mapped.lost_points == (not found)
    return [word for start, end in found for word in heard[start:end]]


@settings(derandomize=True, deadline=None)
@given(spans, st.lists(st.booleans(), min_size=len(SAID), max_size=len(SAID)))
def test_a_span_keeps_exactly_those_of_its_words_that_were_heard(span, was_heard):
    heard = [word for word, kept in zip(SAID, was_heard, strict=True) if kept]
    assert mapped_words(span, heard) == [word for word in SAID[slice(*span)] if word in heard]


@settings(derandomize=True, deadline=None)
@given(spans, st.lists(st.tuples(st.integers(0, len(SAID)), st.sampled_from(["um", "zebra", "$30,", "…"])), max_size=5))
def test_words_that_were_never_said_do_not_move_a_spans_ends(span, insertions):
    heard = list(SAID)
    for index, word in insertions:
        heard.insert(index, word)
    words = mapped_words(span, heard)
    assert (words[0], words[-1]) == (SAID[span[0]], SAID[span[1] - 1])
