"""Word error rates and processor time on recordings with known words.

    python -m benchmarks.word_errors DIR [--ways file live peer openai-whisper]

DIR holds `index.jsonl`, with a recording's `audio` path and true `text` on each line.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import jiwer
from tqdm import tqdm

from scoring.features.words import words_of
from scoring.model_store import EngineName, ModelSettings, usable_cores
from scoring.speech.decoding import SAMPLE_RATE, Samples, decode
from scoring.speech.engines import converted_folder
from scoring.speech.transcriber import Job, Transcriber
from scoring.speech.transcript import Transcript

WAYS = ("file", "live", "peer", "openai-whisper")
CHUNK_S = 1

# Given a recording, does whatever can be done before Stop, and returns the rest of the work.
Listener = Callable[[Samples], Callable[[], str]]


def word_error_percent(truths: list[str], heard: list[str]) -> float:
    """Over all the words together, ignoring case and punctuation."""
    return 100 * jiwer.wer([" ".join(words_of(text)) for text in truths], [" ".join(words_of(text)) for text in heard])


def ours(settings: ModelSettings, live: bool) -> Listener:
    transcriber = Transcriber.load(settings)
    transcriber.warm_up()

    def listen(samples: Samples) -> Callable[[], str]:
        earlier = Transcript()
        for end in range(CHUNK_S * SAMPLE_RATE, len(samples) if live else 0, CHUNK_S * SAMPLE_RATE):
            [earlier] = transcriber.transcribe([Job(samples[:end], earlier, still_speaking=True)])
        return lambda: transcriber.transcribe([Job(samples, earlier)])[0].text

    return listen


def peer(settings: ModelSettings) -> Listener:
    """faster-whisper at its fastest, on the same converted checkpoint."""
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    folder = str(converted_folder(settings.whisper_model))
    pipeline = BatchedInferencePipeline(WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=settings.cores))

    def transcribe(samples: Samples) -> str:
        segments, _ = pipeline.transcribe(samples, language="en", beam_size=1, word_timestamps=True)
        return " ".join(segment.text for segment in segments)

    return lambda samples: lambda: transcribe(samples)


def measure(way: str, settings: ModelSettings, recordings: list[Samples], truths: list[str]) -> dict[str, str | float]:
    engine = EngineName.OPENAI_WHISPER if way == "openai-whisper" else EngineName.CTRANSLATE2
    listen = peer(settings) if way == "peer" else ours(replace(settings, whisper_engine=engine), live=way == "live")
    heard, after_stop_s = [], []
    started_s = time.process_time()
    for samples in tqdm(recordings, desc=way, leave=False, disable=None):
        finish = listen(samples)
        stopped_s = time.process_time()
        heard.append(finish())
        after_stop_s.append(time.process_time() - stopped_s)
    return {
        "way": way,
        "wer": round(word_error_percent(truths, heard), 1),
        "mean_cpu_s": round((time.process_time() - started_s) / len(recordings), 2),
        "median_cpu_after_stop_s": round(statistics.median(after_stop_s), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DIR")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--cores", type=int, default=usable_cores(), help="for CTranslate2")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in (arguments.data / "index.jsonl").read_text(encoding="utf-8").splitlines()]
    recordings = [decode(arguments.data / row["audio"]) for row in rows]
    settings = replace(ModelSettings.from_environment(), cores=arguments.cores)
    for way in arguments.ways:
        print(json.dumps(measure(way, settings, recordings, [row["text"] for row in rows])), flush=True)


if __name__ == "__main__":
    main()
