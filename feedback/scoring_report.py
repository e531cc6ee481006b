"""The scoring model's figures in a teacher's words."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from feedback import holistic
from scoring.features.content_models import CVA, PMI
from scoring.holistic.feature_sets import COVERAGE, DELIVERY_ESTIMATE, PROMPT_BASED
from scoring.holistic.gates import FEWEST_ANSWERS, Check
from scoring.holistic.model import HolisticScore
from scoring.holistic.ratings import MAX_SCORE

LARGEST_DOT = 13  # Its radius in pixels.
SMALLEST_DOT = 2.5

CHECK_LABELS = {
    Check.ANSWERS: gettext_lazy("Rated answers"),
    Check.R: gettext_lazy("Correlation with the ratings (r)"),
    Check.KAPPA: gettext_lazy("Agreement with the ratings (kappa)"),
    Check.MEAN_DIFFERENCE: gettext_lazy("Mean difference from the ratings"),
    Check.GROUP_DIFFERENCE: gettext_lazy("Mean difference for a group"),
    Check.R_BELOW_RATERS: gettext_lazy("Correlation, beside that of two raters"),
    Check.KAPPA_BELOW_RATERS: gettext_lazy("Kappa, beside that of two raters"),
}
# Features that are nearly the same share their weight unpredictably, so only the sum of a family means much.
FAMILIES = (
    (gettext_lazy("Key points covered"), (COVERAGE,)),
    (gettext_lazy("Words from the reading, listening and sample"), PROMPT_BASED),
    (gettext_lazy("Likeness to rated answers"), CVA + PMI),
    (gettext_lazy("Pace and pauses"), ("silences_150ms", "silences_495ms", "mean_chunk_length", "speaking_rate")),
    (gettext_lazy("Fillers and repeats"), ("disfluencies",)),
    (gettext_lazy("Pronunciation"), ("acoustic_model_score", "phone_duration_difference")),
    (gettext_lazy("Rhythm"), ("stress_distance_deviation",)),
    (gettext_lazy("Usual English word order"), ("language_model_score",)),
    (gettext_lazy("Overall delivery"), (DELIVERY_ESTIMATE,)),
)


@dataclass(frozen=True)
class Dot:
    x_percent: float
    y_percent: float
    radius: float


def contributions(score: HolisticScore) -> list[tuple[str, float]]:
    """By family, the largest first."""
    sums: dict[str, float] = defaultdict(float)
    for label, names in FAMILIES:
        for name in score.contributions.keys() & names:
            sums[str(label)] += score.contributions[name]
    return sorted(sums.items(), key=lambda item: -abs(item[1]))


def still_needed() -> str | None:
    """None once a model passes the gates."""
    report = holistic.fits_in_use().values_list("report", flat=True).first()
    if report and report["passed"]:
        return None
    rated = holistic.rated_attempts().count()
    if (more := FEWEST_ANSWERS - rated) > 0 and not (report and report["answers"] >= FEWEST_ANSWERS):
        return ngettext(
            "Automatic 0 to 4 scores need %(count)d more rated answer in this school.",
            "Automatic 0 to 4 scores need %(count)d more rated answers in this school.",
            more,
        ) % {"count": more}
    if report is None or report["answers"] < FEWEST_ANSWERS:
        return _("There are enough ratings for automatic 0 to 4 scores. An administrator can now fit the model.")
    return _("Automatic 0 to 4 scores are off: the model does not yet agree well enough with teachers’ ratings.")


def labelled_gates(report: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        gate
        | {
            "label": CHECK_LABELS[Check(gate["check"])],
            "is_count": gate["check"] == Check.ANSWERS,
            "is_difference": gate["check"] in (Check.MEAN_DIFFERENCE, Check.GROUP_DIFFERENCE),
        }
        for gate in report["gates"]
    ]


def dots(report: Mapping[str, Any]) -> list[Dot]:
    """Each with an area in proportion to its answers."""
    most = max((point["answers"] for point in report["plot"]), default=1)
    return [
        Dot(
            x_percent=100 * point["given"] / MAX_SCORE,
            y_percent=100 - 100 * point["predicted"] / MAX_SCORE,
            radius=max(SMALLEST_DOT, LARGEST_DOT * (point["answers"] / max(most, LARGEST_DOT)) ** 0.5),
        )
        for point in report["plot"]
    ]
