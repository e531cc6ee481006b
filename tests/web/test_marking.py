from hypothesis import given, settings
from hypothesis import strategies as st

from feedback.marking import MarkedAnswer, MarkedWord, mark, marked_point, span_of, stretch_of
from feedback.models import Attempt, Review, Wording
from scoring.keypoints.findings import Verdict
from tests.support.cast import answer, signed_in
from tests.support.doubles import timed

TWELVE_WORDS = timed("a b c d e f g h i j k l")
spans = st.lists(st.integers(0, 12), min_size=2, max_size=2, unique=True).map(lambda ends: tuple(sorted(ends)))


@settings(derandomize=True, deadline=None)
@given(spans)
def test_a_span_survives_the_trip_through_audio_time(span):
    assert span_of(TWELVE_WORDS.words, stretch_of(TWELVE_WORDS.words, span)) == span


@settings(derandomize=True, deadline=None)
@given(st.lists(spans, max_size=5))
def test_runs_show_every_word_once_and_every_span_however_they_overlap(chosen):
    words = TWELVE_WORDS.words
    points = tuple(marked_point(Wording(pk=n, number=n), Verdict.FULL, [s], words) for n, s in enumerate(chosen, 1))
    runs = MarkedAnswer(TWELVE_WORDS, tuple(MarkedWord(*each) for each in enumerate(words)), points).runs
    assert [word.index for run in runs for word in run.words] == list(range(12))
    for point, (start, end) in zip(points, chosen, strict=True):
        assert [word.index for run in runs if point in run.points for word in run.words] == list(range(start, end))
        assert [run.words[0].index for run in runs if point in run.beginning] == [start]


def test_corrections_and_weights_make_the_mark(cast):
    attempt = answer(cast.learner, cast.prompt)
    last = attempt.version.wordings.last()
    Wording.objects.filter(pk=last.pk).update(weight=3)
    review = Review.objects.create(attempt=attempt)
    review.corrections.create(key_point=last.key_point, verdict="full", stretches=[[0.0, 0.8]])
    review.word_fixes.create(start_s=0.4, end_s=0.8, text="wasps")
    marked = mark(Attempt.objects.get(id=attempt.id))
    assert marked.coverage == (1 + 0.5 + 0 + 3) / 6
    assert (marked.points[3].quote, marked.points[3].changed_from) == ("First, wasps", "Missing")


def test_a_transcript_stays_text(cast):
    attempt = answer(cast.learner, cast.prompt, text="I think <script>alert(1)</script> is the whole answer")
    assert "&lt;script&gt;alert(1)" in signed_in(cast.learner).get(f"/attempts/{attempt.id}/").text
