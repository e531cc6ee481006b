"""Fitting the school's scoring model, and keeping the result."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from feedback import holistic
from feedback.actions import audit, slow_work
from feedback.models import Fit, Prompt, User
from feedback.queues import Queue, enqueue
from scoring.errors import InputError
from scoring.features.content_models import bag_of, fingerprint
from scoring.holistic.ratings import RatedAnswer

if TYPE_CHECKING:
    from scoring.holistic.fitting import Fitted


@transaction.atomic
def ask_for_fit(administrator: User) -> None:
    if not Fit.objects.filter(done_at=None).exists():
        Fit.objects.create()
        audit.record(administrator, audit.Event.SETTING_CHANGED, "Scoring model fitted to the teachers' ratings")
    enqueue("fit_scoring_model", queue=Queue.BACKGROUND)


def sweep() -> None:
    slow_work.abandon_hopeless(Fit)
    if slow_work.waiting(Fit).exists():
        enqueue("fit_scoring_model", queue=Queue.BACKGROUND)


def fit_waiting() -> None:
    for row in slow_work.waiting(Fit):
        slow_work.carry_out(row, _fit)


@transaction.atomic
def adopt(fitted: Fitted, source: str) -> None:
    """Put a model that was fitted on the command line into use."""
    row = Fit.objects.create(done_at=timezone.now(), source=source, report=fitted.report, **fitted.model.as_json())
    audit.record(None, audit.Event.SETTING_CHANGED, "Scoring model fitted on the command line")
    _forget_others(row)


def rated_answers() -> Iterator[RatedAnswer]:
    fingerprints: dict[Prompt, str] = {}
    rated = holistic.rated_attempts().select_related("review", "version__prompt", "analysis__transcript__measures")
    for attempt in rated.order_by("created_at").iterator():
        assert attempt.analysis is not None and attempt.review.rating is not None
        prompt = attempt.version.prompt
        if prompt not in fingerprints:  # One for all its versions: mending a typo must not split its answers.
            fingerprints[prompt] = fingerprint(prompt.current_version().for_scoring())
        yield RatedAnswer(
            speaker=str(attempt.learner_id),
            prompt=fingerprints[prompt],
            words=bag_of(attempt.analysis.transcript.load().text),
            features=attempt.analysis.features | attempt.analysis.transcript.measures.features,
            score=attempt.review.rating,
        )


def _fit(row: Fit) -> None:
    from scoring.holistic.fitting import fit

    try:
        fitted = fit(list(rated_answers()))
    except InputError as error:
        slow_work.finish(row, problem=str(error))
        return
    with transaction.atomic():
        if slow_work.finish(row, report=fitted.report, **fitted.model.as_json()):
            _forget_others(row)


def _forget_others(row: Fit) -> None:
    """An old model holds word counts from answers that may since have been erased."""
    Fit.objects.exclude(pk=row.pk).exclude(done_at=None).delete()
