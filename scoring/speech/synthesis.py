"""Speaking a listening script aloud with Piper, which is under the GPL and so an optional extra."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from scoring.errors import InputError
from scoring.model_store import model_folder
from scoring.script import ScriptSentence, script_sentences
from scoring.speech.decoding import Samples

if TYPE_CHECKING:
    from piper_tts import PiperVoice

REPOSITORY = "rhasspy/piper-voices"
# A woman, a man and a British woman, each trained on public-domain recordings.
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
VOICE_SAMPLE_RATE = 22_050
VOLUME = 0.8  # Room for a codec to overshoot.
SENTENCE_PAUSE_S = 0.3
TURN_PAUSE_S = 0.55


@dataclass(frozen=True)
class SpokenSentence:
    speaker: str
    start: int  # Half-open character offsets into the script.
    end: int
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Speech:
    samples: Samples
    sample_rate: int
    sentences: tuple[SpokenSentence, ...]


def is_available() -> bool:
    return find_spec("piper_tts") is not None


def download_voices() -> Path:
    return model_folder(REPOSITORY, [f"{_voice_file(voice)}*" for voice in VOICES])


def speak(script: str, voices: Sequence[str] = VOICES) -> Speech:
    """Speakers take the voices in the order in which they first speak. Their names are not read out."""
    return _speak(script, script_sentences(script), voices)


def speak_text(text: str, voice: str = VOICES[0]) -> Speech:
    """Every word of the text, in one voice."""
    return _speak(text, script_sentences(text, find_speakers=False), [voice])


def _speak(script: str, sentences: Sequence[ScriptSentence], voices: Sequence[str]) -> Speech:
    if not sentences:
        raise InputError("There are no words to speak.")
    speakers = list(dict.fromkeys(sentence.speaker for sentence in sentences))
    parts: list[Samples] = []
    spoken: list[SpokenSentence] = []
    position_s = 0.0
    for sentence in sentences:
        pause_s = TURN_PAUSE_S if spoken and spoken[-1].speaker != sentence.speaker else SENTENCE_PAUSE_S
        pause = np.zeros(round(pause_s * VOICE_SAMPLE_RATE), np.float32)
        voice = voices[speakers.index(sentence.speaker) % len(voices)]
        sound = _say(" ".join(script[sentence.start : sentence.end].split()), voice)
        start_s = position_s + len(pause) / VOICE_SAMPLE_RATE
        position_s = start_s + len(sound) / VOICE_SAMPLE_RATE
        parts += [pause, sound]
        spoken.append(
            SpokenSentence(sentence.speaker, sentence.start, sentence.end, round(start_s, 3), round(position_s, 3))
        )
    return Speech(np.concatenate([*parts, pause]), VOICE_SAMPLE_RATE, tuple(spoken))


def _say(text: str, voice: str) -> Samples:
    chunks = [chunk.audio_float_array for chunk in _load(voice).synthesize(text)]
    return np.concatenate([np.zeros(0), *chunks], dtype=np.float32) * np.float32(VOLUME)


@cache
def _load(voice: str) -> PiperVoice:
    if not is_available():
        raise InputError("Spoken prompts need Piper, which is not installed. Install it with: pip install piper-tts")
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice

    path = download_voices() / _voice_file(voice)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Piper's own loader takes every core, and learners' answers come first.
    options.enable_cpu_mem_arena = False
    config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"]), config)


def _voice_file(voice: str) -> str:
    locale, name, quality = voice.split("-")
    return f"en/{locale}/{name}/{quality}/{voice}.onnx"
