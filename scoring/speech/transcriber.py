"""One way to timed words for a live recording, an upload and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.engines import Engine, download_recogniser, load_engine
from scoring.speech.stretches import MARGIN_S, Stretch, cut_into_stretches, quietest_moment_s, total_s
from scoring.speech.transcript import Interval, Transcript
from scoring.speech.voice_activity import SHORTEST_PAUSE_S, find_speech

__all__ = ["Job", "Transcriber", "download_recogniser"]

# While the learner speaks, a stretch is finished by a pause that follows enough speech: (speech_s, pause_s).
# The more speech is waiting, the shorter the pause that will do. The first is for someone who may have ended.
FINISHING_PAUSES = ((0.0, 1.5), (4.0, 0.4), (8.0, SHORTEST_PAUSE_S))
LONGEST_WAIT_FOR_A_PAUSE_S = 14.0
UNCERTAIN_END_S = 0.3  # A word may be beginning here that cannot be told from silence yet.


@dataclass(frozen=True)
class Job:
    samples: Samples  # The recording so far, from its beginning.
    earlier: Transcript = field(default_factory=Transcript)  # The last result for the same recording.
    still_speaking: bool = False


@dataclass(frozen=True)
class Plan:
    """What is to be heard of one job."""

    speech: list[Interval]
    stretches: list[Stretch]
    until_s: float


class Transcriber:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def load(cls, settings: ModelSettings) -> "Transcriber":
        return cls(load_engine(settings))

    @property
    def name(self) -> str:
        return self._engine.name

    def transcribe(self, jobs: Sequence[Job]) -> list[Transcript]:
        """Each job's earlier transcript, carried on as far as it can be. All their stretches are heard together."""
        plans = [_plan(job) for job in jobs]
        clips = [s.audio(job.samples) for job, plan in zip(jobs, plans, strict=True) for s in plan.stretches]
        heard = iter(self._engine.recognise(clips) if clips else ())
        return [
            Transcript(
                words=(*job.earlier.words, *(s.place(word) for s in plan.stretches for word in next(heard))),
                heard_until_s=plan.until_s,
                speech=(*job.earlier.speech, *plan.speech),
            )
            for job, plan in zip(jobs, plans, strict=True)
        ]


def _plan(job: Job) -> Plan:
    from_s, until_s = job.earlier.heard_until_s, len(job.samples) / SAMPLE_RATE
    speech = find_speech(job.samples, from_s)
    if job.still_speaking:
        until_s = _finished_until_s(job.samples, speech, until_s)
        speech = [(start_s, min(end_s, until_s)) for start_s, end_s in speech if start_s < until_s]
    until_s = max(from_s, round(until_s, 3))
    return Plan(speech, cut_into_stretches(job.samples, speech, from_s, until_s), until_s)


def _finished_until_s(samples: Samples, speech: Sequence[Interval], duration_s: float) -> float:
    """The latest moment up to which it is safe, and worth the work, to transcribe; zero if there is none."""
    if not speech:
        return duration_s - UNCERTAIN_END_S - MARGIN_S
    next_starts_s = [*(start_s for start_s, _ in speech[1:]), duration_s]
    until_s = 0.0
    for index, ((_, end_s), next_start_s) in enumerate(zip(speech, next_starts_s, strict=True)):
        spoken_s, pause_s = total_s(speech[: index + 1]), next_start_s - end_s
        is_last = index == len(speech) - 1
        if is_last and pause_s < UNCERTAIN_END_S:
            continue
        rules = FINISHING_PAUSES if is_last else FINISHING_PAUSES[1:]
        if any(spoken_s >= enough_s and pause_s >= long_enough_s for enough_s, long_enough_s in rules):
            until_s = end_s + min(MARGIN_S, pause_s / 2)
    last_start_s, last_end_s = speech[-1]
    if last_end_s - max(last_start_s, until_s) > LONGEST_WAIT_FOR_A_PAUSE_S:
        return quietest_moment_s(samples, last_end_s - LONGEST_WAIT_FOR_A_PAUSE_S / 3, last_end_s - UNCERTAIN_END_S)
    return until_s
