"""From rated answers to a scoring model and the report on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from scoring.evaluation.agreement import Scores
from scoring.holistic.feature_sets import EVERY_FEATURE
from scoring.holistic.gates import FEWEST_ANSWERS, gates, passes
from scoring.holistic.model import ScoringModel
from scoring.holistic.paper_tables import paper_tables
from scoring.holistic.performance import performance
from scoring.holistic.ratings import RatedAnswer, require_enough
from scoring.holistic.validation import Validation, content_models

PLOT_STEP = 0.2


@dataclass(frozen=True)
class Fitted:
    model: ScoringModel
    report: dict[str, Any]  # As JSON. It has nothing about any one speaker.


def fit(answers: Sequence[RatedAnswer]) -> Fitted:
    require_enough([answer.speaker for answer in answers])
    validation = Validation(answers)
    variants = validation.variants(EVERY_FEATURE, min(FEWEST_ANSWERS, len(answers)))
    predicted = validation.predict(variants)
    overall = performance(answers, predicted)
    # The whole must pass, and then each regression by itself: a new prompt must not ride on the old ones' record.
    passing = [v for v in variants if passes(overall) and passes(performance(answers, validation.predict([v])))]
    model = ScoringModel(tuple(map(validation.fit, passing)), content_models(answers))
    report = {
        "answers": len(answers),
        "speakers": len({answer.speaker for answer in answers}),
        "prompts": len({answer.prompt for answer in answers}),
        "prompts_with_content_models": len(model.content_models),
        "passed": bool(passing),
        "gates": [asdict(gate) for gate in gates(overall)],
        **asdict(overall),
        **asdict(paper_tables(validation)),
        "plot": _plot(validation.given, predicted),
        "regressions": model.as_json()["regressions"],
    }
    return Fitted(model, report)


def _plot(given: Scores, predicted: Scores) -> list[dict[str, float]]:
    scored = ~np.isnan(predicted)
    points = np.round(np.round(predicted[scored] / PLOT_STEP) * PLOT_STEP, 1)
    counts = Counter(zip(given[scored].tolist(), points.tolist(), strict=True))
    return [{"given": x, "predicted": y, "answers": count} for (x, y), count in sorted(counts.items())]
