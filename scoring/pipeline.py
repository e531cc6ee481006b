"""From a transcript to its analysis. Before this come `decode` and `Transcriber.transcribe`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean

from scoring.features.overlap import overlap_features
from scoring.features.words import count_words
from scoring.flags import Flag
from scoring.flags.copying import copied_spans
from scoring.flags.wording import is_in_another_language, is_off_topic
from scoring.keypoints.findings import Detector, Finding, Span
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
    copied: tuple[Span, ...] = ()


def analyse(prompt: Prompt, transcript: Transcript, detector: Detector, shown: Sequence[str] = ()) -> Analysis:
    """`shown` is what the learner had seen besides the reading and the listening: samples and key points."""
    if reason := why_unscorable(transcript):
        return Analysis(reason, transcript)
    words = [word.text for word in transcript.words]
    findings = detector.detect(prompt.question, words, prompt.key_points)
    features = overlap_features(transcript.text, prompt)
    features["key_point_coverage"] = fmean(finding.verdict.credit for finding in findings)
    flags: tuple[str, ...] = ()
    if copied := copied_spans(words, [prompt.reading, prompt.listening, *shown]):
        flags = (Flag.COPIED,)
    elif is_in_another_language(transcript.text, prompt):
        flags = (Flag.NOT_ENGLISH,)
    elif is_off_topic(transcript.text, prompt, findings):
        flags = (Flag.OFF_TOPIC,)
    return Analysis(None, transcript, tuple(findings), features, flags, copied)


def why_unscorable(transcript: Transcript) -> Reason | None:
    is_recording = transcript.heard_until_s > 0
    if is_recording and not transcript.words:
        return Reason.NO_SPEECH
    if count_words(transcript.text) < FEWEST_WORDS:
        return Reason.TOO_FEW_WORDS
    return None
