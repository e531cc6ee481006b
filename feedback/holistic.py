"""An attempt's holistic score from the school's model, or the reason why it has none."""

from dataclasses import dataclass
from pathlib import Path

from django.db import connection
from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform
from django.utils.translation import gettext as _

from feedback.models import Attempt, Fit, Measures
from scoring.features.content_models import fingerprint
from scoring.holistic.model import HolisticScore, ScoringModel


@dataclass(frozen=True)
class Outcome:
    score: HolisticScore | None = None
    why_not: str = ""


def fits_in_use() -> QuerySet[Fit]:
    """One at most."""
    return Fit.objects.filter(report__isnull=False).order_by("-done_at")


def school_model() -> ScoringModel:
    """For a command that also works where Recount has never been started, and must not create a database there."""
    name = connection.settings_dict["NAME"]  # A path only for SQLite.
    if (
        isinstance(name, Path) and not name.exists()
    ) or Fit._meta.db_table not in connection.introspection.table_names():
        return ScoringModel()
    stored = fits_in_use().values("regressions", "content_models").first()
    return ScoringModel.from_json(stored) if stored else ScoringModel()


def rated_attempts() -> QuerySet[Attempt]:
    """What a model can learn from. A flagged answer never gets a score, so its rating would only mislead."""
    return Attempt.objects.filter(
        state=Attempt.State.DONE,
        review__rating__isnull=False,
        analysis__flags=[],
        analysis__transcript__measures__done_at__isnull=False,
    )


def outcome_of(attempt: Attempt) -> Outcome | None:
    """None if no model passes the gates, or the attempt has no marks."""
    analysis, regressions = attempt.analysis, fits_in_use().values_list("regressions", flat=True).first()
    if not regressions or analysis is None or attempt.state != Attempt.State.DONE:
        return None
    if analysis.flags:
        return Outcome(why_not=_("A flagged answer gets no automatic score."))
    measures = Measures.objects.filter(transcript=analysis.transcript_id, done_at__isnull=False).first()
    if measures is None:
        return Outcome(why_not=_("The automatic score will follow when the recording has been measured."))
    versions = attempt.version.prompt.versions.order_by("-number").prefetch_related("wordings")
    prompts = [version.for_scoring() for version in versions]
    # The content models of the school's other prompts can run to megabytes, and are left in the database.
    keys = list(dict.fromkeys(map(fingerprint, prompts)))
    found = fits_in_use().values_list(*(KeyTransform(key, "content_models") for key in keys)).first() or ()
    content_models = {key: model for key, model in zip(keys, found, strict=False) if model}
    model = ScoringModel.from_json({"regressions": regressions, "content_models": content_models})
    content = model.content_features(analysis.transcript.load().text, prompts)
    if score := model.score(analysis.features | measures.features | content):
        return Outcome(score)
    return Outcome(why_not=_("The scoring model is not yet reliable enough for answers of this kind."))
