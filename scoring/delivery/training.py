"""Fitting the delivery regressor. The settings were chosen on speechocean762's train split, folded by speaker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, solve
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from scoring.delivery.corpus import Utterance
from scoring.delivery.description import PHONES, Description
from scoring.delivery.regressor import (
    TOP_SCORE,
    DeliveryRegressor,
    Kernel,
    Matrix,
    PhoneModel,
    Projection,
    Scale,
    inputs_of,
    nearness,
)

FOLDS = 5
VOICE_COMPONENTS = 8
SOUND_PENALTY = 1.0  # For each of the sound's numbers.
WELL_SAID_TOTAL = 8
PHONE_SHRINKAGE = 0.1
CENTRES = 200
KERNEL_PENALTY = 0.7
LINEAR_PENALTY = 10  # Times the kernel's.
JITTER = 1e-4


@dataclass(frozen=True)
class Example:
    utterance: Utterance
    description: Description


def fit_regressor(examples: Sequence[Example], checkpoint: str) -> DeliveryRegressor:
    """The kernel learns from inputs made without each sentence's speaker, as those of a new speaker will be."""
    voices = _voice_components(examples)
    order, blocks = [], []
    for kept, held in GroupKFold(FOLDS).split(examples, groups=[each.utterance.speaker for each in examples]):
        others = [examples[at] for at in kept]
        order += [examples[at] for at in held]
        descriptions = [examples[at].description for at in held]
        blocks.append(inputs_of(descriptions, _projection(others, voices), _phone_model(others)))
    inputs = np.vstack(blocks)
    scaler = StandardScaler().fit(inputs)
    scale = Scale(scaler.mean_, scaler.scale_)
    kernel = _kernel(scale(inputs), _scores(order))
    return DeliveryRegressor(checkpoint, _projection(examples, voices), _phone_model(examples), scale, kernel)


def _voice_components(examples: Sequence[Example]) -> Projection:
    """The ways in which the sound varies most. They use no scores, so all folds can share them."""
    scaler = StandardScaler()
    sounds = scaler.fit_transform(_sounds(examples))
    return Projection(scaler.mean_, PCA(VOICE_COMPONENTS, random_state=0).fit(sounds).components_ / scaler.scale_)


def _projection(examples: Sequence[Example], voices: Projection) -> Projection:
    scaler = StandardScaler()
    sounds = scaler.fit_transform(_sounds(examples))
    ridge = Ridge(SOUND_PENALTY * sounds.shape[1]).fit(sounds, _scores(examples))
    return Projection(voices.mean, np.vstack([ridge.coef_ / scaler.scale_, voices.directions]))


def _phone_model(examples: Sequence[Example]) -> PhoneModel:
    scaler = StandardScaler()
    sounds = scaler.fit_transform(
        np.concatenate([each.description.phone_sounds for each in examples], dtype=np.float32)
    )
    is_good = np.concatenate([_well_said(each) for each in examples])
    sounds, phones = sounds[is_good], np.concatenate([each.description.phones for each in examples])[is_good]
    means = np.array([sounds[phones == at].sum(axis=0) / ((phones == at).sum() + 1) for at in range(len(PHONES))])
    apart = sounds - means[phones].astype(np.float32)
    directions = solve(apart.T @ apart / len(apart) + PHONE_SHRINKAGE * np.eye(apart.shape[1]), means.T).T
    # A phone that was never said well has no direction, and must not divide by zero.
    return PhoneModel(scaler.mean_, directions / scaler.scale_, np.maximum((means * directions).sum(axis=1), JITTER))


def _well_said(example: Example) -> np.ndarray:
    accuracies = np.array(example.utterance.word_accuracies)[example.description.phone_words]
    return np.asarray((accuracies == TOP_SCORE) & (example.utterance.total >= WELL_SAID_TOTAL))


def _kernel(scaled: Matrix, scores: Matrix) -> Kernel:
    """Kernel ridge regression in Nyström's form, which keeps a few centres in place of every sentence."""
    centres = KMeans(min(CENTRES, len(scaled)), n_init=1, random_state=0).fit(scaled).cluster_centers_
    terms, average = np.hstack([nearness(scaled, centres), scaled]), scores.mean(axis=0)
    penalty = block_diag(
        nearness(centres, centres) + JITTER * np.eye(len(centres)), LINEAR_PENALTY * np.eye(scaled.shape[1])
    )
    return Kernel(centres, solve(terms.T @ terms + KERNEL_PENALTY * penalty, terms.T @ (scores - average)), average)


def _sounds(examples: Sequence[Example]) -> Matrix:
    return np.array([each.description.sound for each in examples], float)


def _scores(examples: Sequence[Example]) -> Matrix:
    return np.array([each.utterance.scores for each in examples], float)
