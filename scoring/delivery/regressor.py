"""The experts' 0 to 10 scores for a phrase, predicted by plain arithmetic. The method is in docs/features.md."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import log_softmax

from scoring.delivery.description import Description, describe
from scoring.delivery.evidence import Evidence

Matrix = NDArray[np.float64]

SHIPPED = Path(__file__).with_name("regressor.json")
ASPECTS = ("accuracy", "fluency", "prosodic", "total")
TOTAL = ASPECTS.index("total")
TOP_SCORE = 10
DIGITS = 4

PHONE_TEMPERATURE = 2  # The discriminant is too sure of itself.
PHONE_SUMMARIES = 6
KERNEL_SHARPNESS = 0.3
FURTHEST_DEVIATIONS = 4  # An answer's phrases can be unlike any read sentence, and must not be extrapolated to.


@dataclass(frozen=True)
class Projection:
    """Boils the encoder's pooled output down to a few numbers."""

    mean: Matrix
    directions: Matrix

    def __call__(self, description: Description) -> Matrix:
        return self.directions @ (description.sound - self.mean)


@dataclass(frozen=True)
class PhoneModel:
    """A linear discriminant between the phones, as they sound when they are said well."""

    mean: Matrix
    directions: Matrix  # A row for each phone.
    typical: Matrix  # How far along its direction each phone's mean lies.

    def __call__(self, description: Description) -> Matrix:
        """How surely, and how fully, the phones are the ones that they should be. NaN without an alignment."""
        if not len(phones := description.phones):
            return np.full(PHONE_SUMMARIES, np.nan)
        along, rows = (description.phone_sounds - self.mean) @ self.directions.T, np.arange(len(phones))
        doubt = np.log1p(-log_softmax((along - self.typical / 2) / PHONE_TEMPERATURE, axis=1)[rows, phones])
        fullness = along[rows, phones] / self.typical[phones]
        return np.array([[each.mean(), np.percentile(each, 20), each.std()] for each in (-doubt, fullness)]).ravel()


@dataclass(frozen=True)
class Scale:
    mean: Matrix
    deviation: Matrix

    def __call__(self, inputs: Matrix) -> Matrix:
        """What is missing is taken as average, and so says nothing."""
        standard = np.nan_to_num((inputs - self.mean) / self.deviation)
        return np.asarray(standard.clip(-FURTHEST_DEVIATIONS, FURTHEST_DEVIATIONS) / np.sqrt(len(self.mean)))


@dataclass(frozen=True)
class Kernel:
    """A regression on the scaled inputs and on their nearness to some typical phrases."""

    centres: Matrix
    weights: Matrix  # A column for each aspect.
    average: Matrix

    def __call__(self, scaled: Matrix) -> Matrix:
        terms = np.hstack([nearness(scaled, self.centres), scaled])
        return np.asarray(np.clip(self.average + terms @ self.weights, 0, TOP_SCORE))


@dataclass(frozen=True)
class DeliveryRegressor:
    checkpoint: str
    projection: Projection
    phone_model: PhoneModel
    scale: Scale
    kernel: Kernel

    @classmethod
    def shipped_for(cls, checkpoint: str) -> DeliveryRegressor | None:
        """Another checkpoint's encoder gives numbers that mean something else."""
        regressor = cls.from_json(SHIPPED.read_text())
        return regressor if regressor.checkpoint == checkpoint else None

    def predict(self, descriptions: Sequence[Description]) -> Matrix:
        """A row for each phrase, in the order of ASPECTS."""
        return self.kernel(self.scale(inputs_of(descriptions, self.projection, self.phone_model)))

    def estimate(self, evidence: Sequence[Evidence]) -> float | None:
        """An answer's total score: the mean of its phrases', weighted by their words."""
        if not evidence:
            return None
        totals = self.predict([describe(each) for each in evidence])[:, TOTAL]
        return float(np.average(totals, weights=[len(each.phrase.words) for each in evidence]))

    def as_json(self) -> str:
        return json.dumps(asdict(self), default=_rounded, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> DeliveryRegressor:
        data = json.loads(text)

        def arrays(part: str) -> dict[str, Matrix]:
            return {name: np.array(values, float) for name, values in data[part].items()}

        return cls(
            data["checkpoint"],
            Projection(**arrays("projection")),
            PhoneModel(**arrays("phone_model")),
            Scale(**arrays("scale")),
            Kernel(**arrays("kernel")),
        )


def inputs_of(descriptions: Sequence[Description], projection: Projection, phone_model: PhoneModel) -> Matrix:
    return np.array([np.concatenate([projection(each), phone_model(each), each.measures]) for each in descriptions])


def nearness(scaled: Matrix, centres: Matrix) -> Matrix:
    return np.asarray(np.exp(-KERNEL_SHARPNESS * cdist(scaled, centres, "sqeuclidean")))


def _rounded(values: Matrix) -> Any:
    return np.vectorize(lambda value: float(f"{value:.{DIGITS}g}"))(values).tolist()
