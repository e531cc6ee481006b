"""Key points as their learner may see them. With "hints first", what was missed stays covered until it is asked for."""

from dataclasses import dataclass
from uuid import UUID

from feedback.marking import MarkedAnswer, MarkedPoint
from feedback.models import Attempt, Dispute, Sighting, SourceLink
from scoring.keypoints.findings import Verdict


@dataclass(frozen=True)
class ShownPoint:
    marked: MarkedPoint
    source: SourceLink | None
    dispute: Dispute | None
    is_open: bool  # Its text is shown.
    hint_is_open: bool

    @property
    def number(self) -> int:
        return self.marked.wording.number

    @property
    def key_point_id(self) -> UUID:
        return self.marked.wording.key_point_id

    @property
    def text(self) -> str:
        return self.marked.wording.text if self.is_open else ""

    @property
    def is_missed(self) -> bool:
        return self.marked.verdict != Verdict.FULL

    @property
    def has_hint(self) -> bool:
        return self.source is not None or bool(self.marked.wording.hint)

    @property
    def shows_hint(self) -> bool:
        return self.is_missed and self.has_hint and self.hint_is_open

    @property
    def can_be_disputed(self) -> bool:
        return self.is_missed and self.is_open and self.dispute is None


def hints_come_first(attempt: Attempt) -> bool:
    return attempt.learner.hints_first or (attempt.assignment is not None and attempt.assignment.hints_first)


def shown_points(attempt: Attempt, answer: MarkedAnswer) -> list[ShownPoint]:
    links = SourceLink.objects.filter(wording__in=[point.wording for point in answer.points])
    sources = {link.wording_id: link for link in links.select_related("wording__version")}
    disputes = {dispute.key_point_id: dispute for dispute in attempt.disputes.all()}
    sightings = attempt.learner.sightings.filter(version__prompt=attempt.version.prompt_id, was_asked_for=True)
    asked = set(sightings.values_list("wording__key_point", "kind"))

    def shown(point: MarkedPoint) -> ShownPoint:
        key = point.wording.key_point_id
        is_open = not hints_come_first(attempt) or point.verdict == Verdict.FULL or (key, Sighting.Kind.POINT) in asked
        hint_is_open = is_open or (key, Sighting.Kind.HINT) in asked
        return ShownPoint(point, sources.get(point.wording.pk), disputes.get(key), is_open, hint_is_open)

    return [shown(point) for point in answer.points]
