"""How a learner's unaided first attempts have gone. A retry shows what feedback did, not what they can do alone."""

import math
from dataclasses import dataclass

from django.db.models import Min
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from feedback.access.feedback import marked_attempts
from feedback.charts import Chart, line_chart
from feedback.learning.coaching import was_coached
from feedback.learning.marked_copy import MarkedCopy
from feedback.models import Attempt, SourceLink, User
from scoring.keypoints.findings import Verdict

MOST_ATTEMPTS = 20
PACE_SCALE_STEP = 40  # Words a minute; the chart's quarters then fall on round numbers.
# A material is called the harder one only on this much evidence.
FEWEST_POINTS = 5
SMALLEST_GAP = 0.15


@dataclass(frozen=True)
class Misses:
    missed: int
    total: int

    @property
    def share(self) -> float:
        return self.missed / self.total if self.total else 0


@dataclass(frozen=True)
class Progress:
    coverage_chart: Chart
    pace_chart: Chart
    listening: Misses
    reading: Misses

    @property
    def can_compare_materials(self) -> bool:
        return min(self.listening.total, self.reading.total) >= FEWEST_POINTS

    @property
    def harder_material(self) -> SourceLink.Material | None:
        gap = self.listening.share - self.reading.share
        if not self.can_compare_materials or abs(gap) < SMALLEST_GAP:
            return None
        return SourceLink.Material.LISTENING if gap > 0 else SourceLink.Material.READING


def first_attempts(learner: User) -> list[Attempt]:
    """The latest ones, oldest first."""
    firsts = marked_attempts(learner).values("version__prompt").annotate(first=Min("created_at")).values("first")
    unaided = marked_attempts(learner).filter(~was_coached(), created_at__in=firsts)
    latest = list(unaided.order_by("-created_at").values_list("id", flat=True)[:MOST_ATTEMPTS])
    return list(
        Attempt.objects.filter(id__in=latest).select_related("version__prompt").with_marks().order_by("created_at")
    )


def progress_of(learner: User) -> Progress | None:
    copies = [MarkedCopy.of(attempt) for attempt in first_attempts(learner)]
    copies = [copy for copy in copies if not copy.answer.is_provisional]
    if not copies:
        return None
    labels = [_label(copy.attempt) for copy in copies]
    paces = [copy.pace.words_per_minute if copy.pace else None for copy in copies]
    top_pace = PACE_SCALE_STEP * math.ceil(max(filter(None, paces), default=1) / PACE_SCALE_STEP)
    points = [point for copy in copies for point in copy.answer.points]
    links = SourceLink.objects.filter(wording__version__in=[copy.version for copy in copies])
    materials = dict(links.values_list("wording", "material"))

    def misses(material: SourceLink.Material) -> Misses:
        verdicts = [point.verdict for point in points if materials.get(point.wording.pk) == material]
        return Misses(len(verdicts) - verdicts.count(Verdict.FULL), len(verdicts))

    coverage, pace = _("Coverage"), _("Words a minute")
    return Progress(
        line_chart(coverage, _("Attempt"), labels, {coverage: [copy.answer.coverage for copy in copies]}),
        line_chart(pace, _("Attempt"), labels, {pace: paces}, top_pace, "{:.0f}".format),
        misses(SourceLink.Material.LISTENING),
        misses(SourceLink.Material.READING),
    )


def _label(attempt: Attempt) -> str:
    return f"{date_format(timezone.localtime(attempt.created_at), 'MONTH_DAY_FORMAT')} · {attempt.version.prompt}"
