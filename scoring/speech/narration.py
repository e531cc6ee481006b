"""A listening script as playable audio. It is kept beside the models, so each script is spoken only once."""

import hashlib
import json
from dataclasses import dataclass

from filelock import FileLock

from scoring.model_store import models_dir
from scoring.script_times import Timing
from scoring.speech import synthesis
from scoring.speech.encoding import PLAYABLE_SUFFIX, playable_copy


@dataclass(frozen=True)
class Narrated:
    audio: bytes
    duration_s: float
    timings: tuple[Timing, ...]


def narrate(script: str) -> Narrated:
    folder = models_dir() / "narrations"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    stem = folder / hashlib.sha256(json.dumps([synthesis.VOICES, script]).encode()).hexdigest()
    audio, details, draft = (stem.with_suffix(suffix) for suffix in (PLAYABLE_SUFFIX, ".json", ".partial"))
    with FileLock(folder / "lock"):
        if not (audio.exists() and details.exists()):
            speech = synthesis.speak(script)
            timings = [(each.start, each.end, each.start_s, each.end_s) for each in speech.sentences]
            audio.write_bytes(playable_copy(speech.samples, speech.sample_rate))
            draft.write_text(json.dumps([len(speech.samples) / speech.sample_rate, timings]))
            draft.replace(details)  # Last, because it says that the audio is whole.
    duration_s, timings = json.loads(details.read_text())
    return Narrated(audio.read_bytes(), duration_s, tuple(Timing(*timing) for timing in timings))
