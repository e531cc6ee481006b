"""Word error rates and times of the library alone, for a whole file, a live recording and the two references."""

import statistics
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace

from tqdm import tqdm

from benchmarks.peers import faster_whisper, word_error_percent
from benchmarks.recordings import CHUNK_S, Recording, add_data_arguments, read_recordings
from scoring.model_store import EngineName, ModelSettings, usable_cores
from scoring.speech.decoding import SAMPLE_RATE, Samples, decode
from scoring.speech.transcriber import Job, Transcriber
from scoring.speech.transcript import Transcript

WAYS = ("file", "live", "peer", "openai-whisper")

# Given a recording, does whatever can be done before Stop, and returns the rest of the work.
Listener = Callable[[Samples], Callable[[], str]]


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)


def run(options: Namespace) -> dict[str, dict[str, float]]:
    recordings = read_recordings(options.data, options.limit)
    return {way: measure(way, recordings) for way in options.ways}


def measure(way: str, recordings: Sequence[Recording]) -> dict[str, float]:
    listen = _listener(way)
    heard, after_stop_s = [], []
    for recording in tqdm(recordings, way, leave=False):
        finish = listen(decode(recording.webm))
        stopped_at = time.monotonic()
        heard.append(finish())
        after_stop_s.append(time.monotonic() - stopped_at)
    return {
        "wer": word_error_percent([recording.text for recording in recordings], heard),
        "median_after_stop_s": round(statistics.median(after_stop_s), 2),
    }


def _listener(way: str) -> Listener:
    if way == "peer":
        transcribe = faster_whisper(usable_cores())
        return lambda samples: lambda: transcribe(samples)
    engine = EngineName.OPENAI_WHISPER if way == "openai-whisper" else EngineName.CTRANSLATE2
    transcriber = Transcriber.load(replace(ModelSettings.from_environment(), whisper_engine=engine))
    transcriber.warm_up()

    def listen(samples: Samples) -> Callable[[], str]:
        earlier = Transcript()
        for end in range(CHUNK_S * SAMPLE_RATE, len(samples) if way == "live" else 0, CHUNK_S * SAMPLE_RATE):
            [earlier] = transcriber.transcribe([Job(samples[:end], earlier, still_speaking=True)])
        return lambda: transcriber.transcribe([Job(samples, earlier)])[0].text

    return listen
