"""The second stage: from a recording and its transcript to the features and flags that need the audio."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from scoring.delivery.alignment import Aligner
from scoring.delivery.evidence import Evidence
from scoring.delivery.phrases import Phrase, phrases_of
from scoring.delivery.proficiency import proficiency_features
from scoring.delivery.regressor import DeliveryRegressor
from scoring.delivery.silences import sounds
from scoring.flags import Flag
from scoring.flags.sound import is_poor_audio, sounds_foreign
from scoring.holistic.feature_sets import DELIVERY_ESTIMATE
from scoring.model_store import ModelSettings, usable_cores
from scoring.speech.decoding import Samples
from scoring.speech.transcript import Transcript

if TYPE_CHECKING:
    from scoring.delivery.hearing import Ear


@dataclass(frozen=True)
class Delivery:
    features: dict[str, float | None]
    flags: tuple[str, ...] = ()


class Meter(Protocol):
    def measure(self, samples: Samples, transcript: Transcript) -> Delivery:
        """For a transcript that can be scored."""


class DeliveryMeter:
    def __init__(self, ear: Ear, regressor: DeliveryRegressor | None) -> None:
        self._ear, self._aligner, self._regressor = ear, Aligner(), regressor

    @classmethod
    def load(cls, settings: ModelSettings) -> DeliveryMeter:
        from scoring.delivery.hearing import Ear

        ear = Ear(settings.whisper_model, settings.cores or usable_cores())
        return cls(ear, DeliveryRegressor.shipped_for(settings.whisper_model))

    def measure(self, samples: Samples, transcript: Transcript) -> Delivery:
        evidence = [self.examine(phrase) for phrase in phrases_of(samples, transcript)]
        features = proficiency_features(transcript.text, sounds(samples, transcript.speech), evidence)
        features[DELIVERY_ESTIMATE] = self._regressor.estimate(evidence) if self._regressor else None
        raised = {
            Flag.NOT_ENGLISH: sounds_foreign(samples, transcript.speech, self._ear.english_chance),
            Flag.POOR_AUDIO: is_poor_audio(samples, transcript),
        }
        return Delivery(features, tuple(flag for flag, is_raised in raised.items() if is_raised))

    def examine(self, phrase: Phrase) -> Evidence:
        audio, words = phrase.samples, phrase.words
        return Evidence(phrase, self._ear.hear(audio, words), self._aligner.align(audio, words))
