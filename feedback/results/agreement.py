"""What teachers made of the detector's findings: how often they agreed, and their verdicts as training data."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from django.db.models import Count, QuerySet

from feedback.marking import MarkedAnswer, mark
from feedback.models import Attempt, Correction, Finding, Prompt
from feedback.models.attempts import AttemptQuerySet
from feedback.results.exports import ATTEMPTS_AT_A_TIME
from scoring.keypoints.findings import Verdict
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint


@dataclass(frozen=True)
class Agreement:
    title: str
    pairs: Counter[tuple[Verdict, Verdict]]  # The detector's verdict, then the teacher's.

    @property
    def findings(self) -> int:
        return self.pairs.total()

    @property
    def agreed(self) -> float:
        return sum(self.pairs[verdict, verdict] for verdict in Verdict) / self.findings

    @property
    def too_generous(self) -> int:
        return sum(count for (found, given), count in self.pairs.items() if found.credit > given.credit)

    @property
    def too_strict(self) -> int:
        return sum(count for (found, given), count in self.pairs.items() if found.credit < given.credit)


def agreement_by_prompt(attempts: QuerySet[Attempt]) -> list[Agreement]:
    """The prompts with most disagreement first. A verdict is compared with the finding that the teacher saw."""
    corrections = Correction.objects.filter(review__attempt__in=attempts.values("id"), finding__isnull=False)
    rows = corrections.values_list("key_point__prompt", "key_point__prompt__title", "finding__verdict", "verdict")
    pairs: defaultdict[tuple[object, str], Counter[tuple[Verdict, Verdict]]] = defaultdict(Counter)
    for prompt, title, found, given, count in rows.annotate(Count("id")):
        pairs[prompt, title][Verdict(found), Verdict(given)] = count
    agreements = (Agreement(title, counts) for (_, title), counts in pairs.items())
    return sorted(agreements, key=lambda agreement: (agreement.agreed, agreement.title))


def overall(agreements: Iterable[Agreement]) -> Agreement:
    return Agreement("", sum((agreement.pairs for agreement in agreements), Counter()))


def labelled_answers(attempts: AttemptQuerySet) -> Iterator[LabelledAnswer]:
    """Only what a teacher confirmed or corrected: training the detector on its own findings would teach it nothing."""
    judged = attempts.filter(id__in=Correction.objects.values("review__attempt")).order_by("created_at")
    findings = Finding.objects.filter(corrections__review__attempt__in=attempts.values("id"))
    texts = dict(findings.values_list("id", "wording__text"))
    for attempt in judged.with_marks().select_related("version__prompt").iterator(ATTEMPTS_AT_A_TIME):
        answer = mark(attempt)
        if answer and answer.review and attempt.analysis and (points := _labelled_points(answer, texts)):
            yield LabelledAnswer(
                id=str(attempt.id),
                prompt_id=_corpus_id(attempt.version.prompt),
                question=attempt.analysis.version.question,
                response=" ".join(answer.transcript.text.split()),
                key_points=points,
                holistic=answer.review.rating,
            )


def _labelled_points(answer: MarkedAnswer, texts: Mapping[int, str]) -> tuple[LabelledPoint, ...]:
    """`texts` has the key point of each judged finding, as it was worded then."""
    corrections = answer.review.corrections.all() if answer.review else ()
    judged = {each.key_point_id: texts.get(each.finding_id) for each in corrections if each.finding_id}
    # A fixed word may have become several words, or none.
    before = [0, *accumulate(len(word.text.split()) for word in answer.transcript.words)]
    points = []
    for point in answer.points:
        if point.reviewed:
            spans = [(before[start], before[end]) for start, end in point.spans if before[start] < before[end]]
            is_unplaced = not spans and point.verdict != Verdict.MISSING
            text = judged.get(point.wording.key_point_id) or point.wording.text
            points.append(LabelledPoint.from_verdict(text, point.verdict, None if is_unplaced else spans))
    return tuple(points)


def _corpus_id(prompt: Prompt) -> str:
    """The bank's own id lets `train` tell that the detector has met a prompt. Teachers' ids can clash."""
    return prompt.slug if prompt.owner_id is None else str(prompt.id)
