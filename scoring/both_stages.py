"""Both stages in one go, for the command line. Each model is loaded when it is first needed."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from scoring.flags import combined
from scoring.holistic.feature_sets import AUDIO
from scoring.keypoints.detector import load_detector
from scoring.keypoints.findings import Detector
from scoring.model_store import ModelSettings
from scoring.pipeline import Analysis, analyse, why_unscorable
from scoring.prompt import Prompt
from scoring.speech.decoding import Samples
from scoring.speech.transcript import Transcript

if TYPE_CHECKING:
    from scoring.delivery.meter import Meter


class BothStages:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings

    def analyse(self, prompt: Prompt, transcript: Transcript, samples: Samples | None) -> Analysis:
        """`samples` is None for a typed answer. The learner is taken to have been shown the sample."""
        if reason := why_unscorable(transcript):
            return Analysis(reason, transcript)
        first = analyse(prompt, transcript, self._detector, shown=[prompt.sample])
        if samples is None:
            return replace(first, features=first.features | dict.fromkeys(AUDIO))
        second = self._meter.measure(samples, transcript)
        return replace(
            first, features=first.features | second.features, flags=tuple(combined(first.flags, second.flags))
        )

    @cached_property
    def _detector(self) -> Detector:
        return load_detector()

    @cached_property
    def _meter(self) -> Meter:
        from scoring.delivery.meter import DeliveryMeter

        return DeliveryMeter.load(self._settings)
