"""Rated answers whose scores follow known weights."""

from collections import Counter

import numpy as np

from scoring.holistic.feature_sets import OPTIONAL, PROFICIENCY, PROMPT_BASED
from scoring.holistic.ratings import RatedAnswer


def rated_answers(count=120, noise=0.2, prompts=("bees",), lacking=None, seed=0, **fields):
    """The score is 2 + coverage + half the speaking rate. `lacking` names what each prompt's answers are without."""
    dice, answers = np.random.default_rng(seed), []
    for index in range(count):
        prompt = prompts[index % len(prompts)]
        features = {name: dice.normal() for name in (*PROMPT_BASED, *PROFICIENCY, "key_point_coverage")}
        true = 2 + features["key_point_coverage"] + features["speaking_rate"] / 2
        for part in (lacking or {}).get(prompt, ()):
            features |= dict.fromkeys(OPTIONAL[part])
        score = float(np.clip(round(true + noise * dice.normal()), 0, 4))
        words = Counter(f"word{number}" for number in dice.integers(0, 40, 12))
        others = {name: make(index, score) for name, make in fields.items()}
        answers.append(RatedAnswer(f"speaker {index // 2}", prompt, words, features, score, **others))
    return answers
