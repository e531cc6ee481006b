"""The delivery regressor's r with speechocean762's experts, on its test split with the reference text."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression

from scoring.delivery.corpus import Examiner, Utterance, read_split, some_of_each
from scoring.delivery.description import describe
from scoring.delivery.hearing import Ear
from scoring.delivery.meter import DeliveryMeter
from scoring.delivery.proficiency import proficiency_features
from scoring.delivery.regressor import ASPECTS, DeliveryRegressor
from scoring.delivery.silences import sounds
from scoring.delivery.training import Example, fit_regressor
from scoring.errors import InputError
from scoring.evaluation.agreement import Scores, correlation
from scoring.holistic.feature_sets import DELIVERY_ESTIMATE, PROFICIENCY
from scoring.model_store import ModelSettings, usable_cores
from scoring.speech.decoding import decode
from scoring.speech.transcriber import Job, Transcriber


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="holds train.jsonl and test.jsonl")
    add("--cache", type=Path, metavar="DIR", help="keep what the models make of each sentence here, and resume from it")
    add("--fit", type=Path, metavar="FILE", help="fit to the train split, write here, and measure that regressor")
    add("--baseline", action="store_true", help="first measure a linear regression on the nine proficiency features")
    add("--minutes", type=Path, metavar="DIR", help="first measure whole recordings: `audio`, `speaker` and `total`")
    add("--sentences", type=int, metavar="N", help="fit to only so many of each train speaker's sentences")


def run(options: Namespace) -> dict[str, float | None]:
    settings = ModelSettings.from_environment()
    if options.sentences is not None and options.sentences < 1:
        raise InputError("--sentences must be 1 or more.")
    if options.fit and (options.fit.is_dir() or not options.fit.parent.is_dir()):
        raise InputError(f"{options.fit}: Give the name of a file in a folder that exists.")
    train, test = some_of_each(read_split(options.data, "train"), options.sentences), read_split(options.data, "test")
    minutes = _read_minutes(options.minutes) if options.minutes else []
    examiner = Examiner(settings, options.cache)
    examples = _examples(train, examiner) if options.fit or minutes else []
    if options.fit:
        options.fit.write_text(fit_regressor(examples, settings.whisper_model).as_json())
        regressor = DeliveryRegressor.from_json(options.fit.read_text())
    elif shipped := DeliveryRegressor.shipped_for(settings.whisper_model):
        regressor = shipped
    else:
        raise InputError(f"The shipped regressor was not trained for {settings.whisper_model}. Use --fit FILE.")
    if minutes:
        print(json.dumps({"minutes": whole_minutes(minutes, examples, settings)}), flush=True)
    if options.baseline:
        print(json.dumps({"baseline": baseline(train, test, examiner)}), flush=True)
    predicted = np.vstack([regressor.predict([describe(each)]) for each in examiner.examine(test)])
    given = np.array([utterance.scores for utterance in test], float)
    return {aspect: _r(given[:, at], predicted[:, at]) for at, aspect in enumerate(ASPECTS)}


def baseline(train: Sequence[Utterance], test: Sequence[Utterance], examiner: Examiner) -> dict[str, Any]:
    """The first row of the paper's Table 3, for the total score."""
    values, given, _ = _nine_features(train, examiner)
    regression = LinearRegression().fit(values, given)
    values, given, speakers = _nine_features(test, examiner)
    predicted = regression.predict(values)
    means = [np.bincount(speakers, scores) / np.bincount(speakers) for scores in (given, predicted)]
    return {"sentences": len(given), "response_r": _r(given, predicted), "speaker_r": _r(*means)}


def whole_minutes(rows: Sequence[Any], examples: Sequence[Example], settings: ModelSettings) -> dict[str, Any]:
    """As the product hears them, with its own transcript, by a regressor fitted without their speakers."""
    speakers = {speaker for _, speaker, _ in rows}
    others = [each for each in examples if each.utterance.speaker not in speakers]
    meter = DeliveryMeter(Ear(settings.whisper_model, usable_cores()), fit_regressor(others, settings.whisper_model))
    transcriber, estimates = Transcriber.load(settings), []
    for audio, _, _ in rows:
        [transcript] = transcriber.transcribe([Job(samples := decode(audio))])
        estimates.append(meter.measure(samples, transcript).features[DELIVERY_ESTIMATE])
    given, predicted = np.array([total for _, _, total in rows], float), np.array(estimates, float)
    return {"recordings": len(rows), "r": _r(given, predicted), "mean_error": round((predicted - given).mean(), 2)}


def _read_minutes(folder: Path) -> list[tuple[Path, str, float]]:
    try:
        rows = map(json.loads, (folder / "index.jsonl").read_bytes().splitlines())
        return [(folder / row["audio"], row["speaker"], row["total"]) for row in rows]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{folder} needs an index.jsonl with `audio`, `speaker` and `total`: {error}") from error


def _examples(utterances: Sequence[Utterance], examiner: Examiner) -> list[Example]:
    return [Example(*pair) for pair in zip(utterances, map(describe, examiner.examine(utterances)), strict=True)]


def _nine_features(utterances: Sequence[Utterance], examiner: Examiner) -> tuple[Scores, Scores, np.ndarray]:
    """With the total scores and the speakers' numbers, for the sentences that have all nine."""
    rows = []
    for utterance, evidence in zip(utterances, examiner.examine(utterances), strict=True):
        features = proficiency_features(
            utterance.text, sounds(evidence.phrase.samples, evidence.phrase.speech), [evidence]
        )
        rows.append([features[name] for name in PROFICIENCY])
    values = np.array(rows, float)
    whole = ~np.isnan(values).any(axis=1)
    _, speakers = np.unique(np.array([each.speaker for each in utterances])[whole], return_inverse=True)
    return values[whole], np.array([each.total for each in utterances], float)[whole], speakers


def _r(given: Scores, predicted: Scores) -> float | None:
    r = correlation(given, predicted)
    return None if r is None else round(r, 3)
