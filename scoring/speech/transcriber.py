"""One way to timed words for a live recording, an upload and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.engines import Engine, download_recogniser, load_engine
from scoring.speech.planning import Load, needed_from_s, plan_ahead, plan_to_end
from scoring.speech.transcript import Transcript
from scoring.speech.voice_activity import find_speech

__all__ = ["Job", "Load", "Transcriber", "download_recogniser", "needed_from_s"]


@dataclass(frozen=True)
class Job:
    samples: Samples  # The recording so far, from its beginning.
    earlier: Transcript = field(default_factory=Transcript)  # The last result for the same recording.
    still_speaking: bool = False
    load: Load = Load.LIGHT


class Transcriber:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def load(cls, settings: ModelSettings) -> Transcriber:
        return cls(load_engine(settings))

    @property
    def name(self) -> str:
        return self._engine.name

    def warm_up(self) -> None:
        """Pay now for what is slow only the first time. Transcribing silence would not, as it never reaches Whisper."""
        silence = np.zeros(SAMPLE_RATE, np.float32)
        find_speech(silence)
        self._engine.recognise([silence])

    def transcribe(self, jobs: Sequence[Job]) -> list[Transcript]:
        """Each job's earlier transcript, carried on as far as it can be. All their stretches are heard together."""
        plans = [
            plan_ahead(job.samples, job.earlier, job.load)
            if job.still_speaking
            else plan_to_end(job.samples, job.earlier)
            for job in jobs
        ]
        clips = [part.audio(job.samples) for job, plan in zip(jobs, plans, strict=True) for part in plan.stretches]
        heard = iter(self._engine.recognise(clips) if clips else ())
        transcripts = []
        for plan in plans:
            words = [stretch.place(word) for stretch in plan.stretches for word in next(heard)]
            transcripts.append(replace(plan.transcript, words=(*plan.transcript.words, *words)))
        return transcripts
