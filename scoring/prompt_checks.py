"""Trying a prompt's key points on its own texts, to find those that would mark learners unfairly."""

from dataclasses import dataclass
from enum import StrEnum

from scoring.keypoints.findings import Detector, Verdict
from scoring.prompt import Prompt


class Flaw(StrEnum):
    NOT_IN_SAMPLE = "not_in_sample"
    PARTLY_IN_SAMPLE = "partly_in_sample"
    NOT_IN_SOURCES = "not_in_sources"
    AGAINST_SOURCES = "against_sources"
    REPEATS = "repeats"
    GIVEN_AWAY = "given_away"


@dataclass(frozen=True)
class Concern:
    number: int  # Of the key point, from 1.
    flaw: Flaw
    other: int | None = None  # The key point that already says it.


def check_prompt(prompt: Prompt, detector: Detector) -> list[Concern]:
    points = dict(enumerate(prompt.key_points, 1))

    def verdicts(text: str, asked: dict[int, str] = points) -> dict[int, Verdict]:
        if not text or not asked:
            return {}
        findings = detector.detect(prompt.question, text.split(), list(asked.values()))
        return {number: finding.verdict for number, finding in zip(asked, findings, strict=True)}

    concerns = [
        Concern(number, Flaw.PARTLY_IN_SAMPLE if verdict.credit else Flaw.NOT_IN_SAMPLE)
        for number, verdict in verdicts(prompt.sample).items()
        if verdict != Verdict.FULL
    ]
    # Each source by itself, as a lecture often argues against its reading.
    by_source = [verdicts(source) for source in (prompt.reading, prompt.listening) if source]
    for number in points if by_source else ():
        found = [source[number] for source in by_source]
        if not any(verdict.credit for verdict in found):
            concerns.append(Concern(number, Flaw.AGAINST_SOURCES if Verdict.WRONG in found else Flaw.NOT_IN_SOURCES))
    concerns += [Concern(n, Flaw.GIVEN_AWAY) for n, v in verdicts(prompt.question).items() if v == Verdict.FULL]
    for said, text in points.items():
        others = {number: other for number, other in points.items() if number != said}
        concerns += [
            Concern(number, Flaw.REPEATS, said)
            for number, verdict in verdicts(text, others).items()
            if verdict == Verdict.FULL and Concern(said, Flaw.REPEATS, number) not in concerns
        ]
    return sorted(concerns, key=lambda concern: concern.number)
