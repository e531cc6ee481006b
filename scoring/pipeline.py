"""From a transcript to its analysis. Before this come `decode` and `Transcriber.transcribe`."""

from dataclasses import dataclass, field
from enum import StrEnum

from scoring.features.overlap import overlap_features
from scoring.features.words import count_words
from scoring.keypoints.findings import Detector, Finding
from scoring.prompt import Prompt
from scoring.speech.transcript import Transcript

FEWEST_WORDS = 5


class Reason(StrEnum):
    NO_SPEECH = "no_speech"
    TOO_FEW_WORDS = "too_few_words"

    @property
    def advice(self) -> str:
        return {
            Reason.NO_SPEECH: "No speech was found. Check the microphone, move closer to it and record again.",
            Reason.TOO_FEW_WORDS: f"The answer has under {FEWEST_WORDS} words. Try again, with a few whole sentences.",
        }[self]


@dataclass(frozen=True)
class Analysis:
    unscorable: Reason | None
    transcript: Transcript
    findings: tuple[Finding, ...] = ()  # One for each key point, unless the answer is unscorable.
    features: dict[str, float | None] = field(default_factory=dict)
    flags: tuple[str, ...] = ()


def analyse(prompt: Prompt, transcript: Transcript, detector: Detector) -> Analysis:
    if reason := why_unscorable(transcript):
        return Analysis(reason, transcript)
    findings = detector.detect(prompt.question, [word.text for word in transcript.words], prompt.key_points)
    return Analysis(None, transcript, tuple(findings), overlap_features(transcript.text, prompt))


def why_unscorable(transcript: Transcript) -> Reason | None:
    is_recording = transcript.heard_until_s > 0
    if is_recording and not transcript.words:
        return Reason.NO_SPEECH
    if count_words(transcript.text) < FEWEST_WORDS:
        return Reason.TOO_FEW_WORDS
    return None
