"""What a learner had been shown before an attempt, which tells a coached answer from an unaided one.

"Before" is before they stopped speaking, because earlier feedback can be open in another tab.
"""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.utils import timezone

from feedback.models import Attempt, PromptVersion, Sighting, Wording


@dataclass(frozen=True)
class Coaching:
    """From any version of the prompt, and from free practice as well as assignments. False if there was none."""

    hints: tuple[Wording, ...]
    points: tuple[Wording, ...]
    samples: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.hints or self.points or self.samples)

    @property
    def texts(self) -> list[str]:
        return [*self.samples, *(wording.text for wording in self.points)]

    @property
    def hint_numbers(self) -> list[int]:
        return sorted({wording.number for wording in self.hints})

    @property
    def point_numbers(self) -> list[int]:
        return sorted({wording.number for wording in self.points})


def coaching_before(attempt: Attempt) -> Coaching:
    sightings = Sighting.objects.filter(
        learner=attempt.learner_id,
        version__prompt=attempt.version.prompt_id,
        seen_at__lt=attempt.stopped_at or timezone.now(),
    ).select_related("wording", "version")
    return Coaching(
        hints=tuple(seen.wording for seen in sightings if seen.wording and seen.kind == Sighting.Kind.HINT),
        points=tuple(seen.wording for seen in sightings if seen.wording and seen.kind == Sighting.Kind.POINT),
        samples=tuple(seen.version.sample for seen in sightings if seen.kind == Sighting.Kind.SAMPLE),
    )


def was_coached() -> Exists:
    """The same as `bool(coaching_before(attempt))`, to annotate or filter a query of finished attempts with."""
    versions = PromptVersion.objects.filter(prompt=OuterRef(OuterRef("version__prompt")))
    return Exists(
        Sighting.objects.filter(learner=OuterRef("learner"), version__in=versions, seen_at__lt=OuterRef("stopped_at"))
    )
