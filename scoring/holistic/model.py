"""A fitted scoring model, and scoring an answer with it. This is plain arithmetic, so a page can do it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.features.content_models import ContentModel, bag_of, fingerprint, no_similarities
from scoring.holistic.ratings import MAX_SCORE, Features
from scoring.prompt import Prompt
from scoring.text_files import read_text_file


@dataclass(frozen=True)
class HolisticScore:
    value: float
    average: float  # The rating of an answer that is average in every feature.
    contributions: Mapping[str, float]  # What each feature adds to that. The sum is cut off at the scale's ends.


@dataclass(frozen=True)
class Regression:
    intercept: float  # The prediction at the means.
    coefficients: Mapping[str, float]
    means: Mapping[str, float]

    def score(self, features: Features) -> HolisticScore | None:
        """None if the answer lacks one of its features."""
        contributions = {}
        for name, coefficient in self.coefficients.items():
            if (value := features.get(name)) is None:
                return None
            contributions[name] = coefficient * (value - self.means[name])
        total = self.intercept + sum(contributions.values())
        return HolisticScore(min(max(total, 0.0), MAX_SCORE), self.intercept, contributions)


@dataclass(frozen=True)
class ScoringModel:
    regressions: tuple[Regression, ...] = ()  # Only those that passed the gates, the one with most features first.
    content_models: Mapping[str, ContentModel] = field(default_factory=dict)  # By the prompt's fingerprint.

    def content_features(self, text: str, versions: Iterable[Prompt]) -> dict[str, float | None]:
        """`versions` are those of one prompt, any of which the model may know it by."""
        for version in versions:
            if model := self.content_models.get(fingerprint(version)):
                return model.similarities(bag_of(text))
        return no_similarities()

    def score(self, features: Features) -> HolisticScore | None:
        return next(filter(None, (regression.score(features) for regression in self.regressions)), None)

    def as_json(self) -> dict[str, Any]:
        return {
            "regressions": [asdict(regression) for regression in self.regressions],
            "content_models": {key: model.as_json() for key, model in self.content_models.items()},
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> ScoringModel:
        return cls(
            tuple(Regression(**regression) for regression in data["regressions"]),
            {key: ContentModel.from_json(model) for key, model in data["content_models"].items()},
        )


def read_model(path: Path) -> ScoringModel:
    try:
        return ScoringModel.from_json(json.loads(read_text_file(path)))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a scoring model. Make one with `fit --output FILE`.") from error
