"""Stand-ins for the models, behind their real interfaces."""

from pathlib import Path

from feedback.actions.answering import work_on_answers
from feedback.models import Attempt
from scoring.keypoints.findings import Finding, Verdict
from scoring.speech.decoding import SAMPLE_RATE
from scoring.speech.transcript import Transcript, Word

SPOKEN_ANSWER = Path(__file__).parents[1] / "fixtures" / "bike-share-answer.opus"
WORD_S = 0.4


def timed(text, duration_s=None):
    words = tuple(
        Word(word, round(i * WORD_S, 2), round((i + 1) * WORD_S, 2), 0.9) for i, word in enumerate(text.split())
    )
    end_s = round(len(words) * WORD_S, 2)
    return Transcript(words, duration_s or end_s, ((0.0, end_s),) if words else ())


class FixedTranscriber:
    """Hears the same words in any recording."""

    name = "fixed"

    def __init__(self, text):
        self.text, self.jobs = text, []

    def transcribe(self, jobs):
        self.jobs += jobs
        return [timed(self.text, len(job.samples) / SAMPLE_RATE) for job in jobs]


class QuotingDetector:
    """A point is full when quoted, wrong when quoted after "not", and partial when only its first two words are."""

    name = "quoting"

    def detect(self, question, words, key_points):
        return [self._find(_bare(words), _bare(point.split())) for point in key_points]

    def _find(self, words, point):
        for verdict, phrase in ((Verdict.WRONG, ["not", *point]), (Verdict.FULL, point), (Verdict.PARTIAL, point[:2])):
            for start in range(len(words)):
                if words[start : start + len(phrase)] == phrase:
                    confidence = 0.5 if verdict == Verdict.PARTIAL else 0.9
                    return Finding(verdict, verdict.credit, confidence, ((start, start + len(phrase)),))
        return Finding(Verdict.MISSING, 0.0, 0.8, ())


def _bare(words):
    return [word.lower().strip(".,") for word in words]


def work(text):
    """Be the worker until the queue is empty, hearing `text` in every recording."""
    while Attempt.objects.filter(state=Attempt.State.QUEUED).exists():
        work_on_answers(FixedTranscriber(text), QuotingDetector())
