"""The models of this worker process, loaded on first use: one loaded before the fork would hang."""

from dataclasses import replace
from functools import cache

from feedback.actions import shared_weights
from scoring.delivery.meter import DeliveryMeter, Meter
from scoring.keypoints.detector import load_detector
from scoring.keypoints.findings import Detector
from scoring.keypoints.remembering import RememberingDetector
from scoring.model_store import ModelSettings
from scoring.speech.transcriber import Transcriber


@cache
def transcriber() -> Transcriber:
    loaded = Transcriber.load(ModelSettings.from_environment())
    loaded.warm_up()
    return loaded


_detectors: dict[str, Detector] = {}


def detector() -> Detector:
    """With the school's newest weights, on whichever host they were trained."""
    digest = shared_weights.synchronise()
    if digest not in _detectors:
        _detectors.clear()  # One in memory at a time.
        _detectors[digest] = RememberingDetector(load_detector())
        _detectors[digest].detect("", ["Warm", "up."], ["The first pass is slow."])
    return _detectors[digest]


@cache
def meter() -> Meter:
    # One thread: more would spin while they wait for a core, which at the lowest priority is most of the time.
    return DeliveryMeter.load(replace(ModelSettings.from_environment(), cores=1))
