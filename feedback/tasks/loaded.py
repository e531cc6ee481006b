"""The models of this worker process, loaded on first use: one loaded before the fork would hang."""

from functools import cache

from scoring.keypoints.findings import Detector
from scoring.model_store import ModelSettings
from scoring.speech.transcriber import Transcriber


@cache
def transcriber() -> Transcriber:
    loaded = Transcriber.load(ModelSettings.from_environment())
    loaded.warm_up()
    return loaded


@cache
def detector() -> Detector:
    from scoring.keypoints.detector import load_detector

    return load_detector()
