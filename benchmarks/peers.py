"""What we compare against: programs that only transcribe, on our checkpoint, with word times, once they are warm."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

import jiwer
from tqdm import tqdm

from benchmarks.recordings import Recording
from scoring.features.words import words_of
from scoring.model_store import ModelSettings, usable_cores
from scoring.speech.decoding import Samples, decode
from scoring.speech.engines import converted_folder


@dataclass(frozen=True)
class Heard:
    text: str
    began_at: float
    ended_at: float

    @property
    def took_s(self) -> float:
        return self.ended_at - self.began_at


def word_error_percent(truths: Sequence[str], heard: Sequence[str]) -> float:
    """Over all the words together, ignoring case and punctuation."""
    bare_truths, bare_heard = ([" ".join(words_of(text)) for text in texts] for texts in (truths, heard))
    return round(100 * jiwer.wer(bare_truths, bare_heard), 1)


@cache
def faster_whisper(threads: int) -> Callable[[Samples], str]:
    """At its fastest: int8, batched and greedy."""
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    folder = str(converted_folder(ModelSettings.from_environment().whisper_model))
    pipeline = BatchedInferencePipeline(WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads))

    def transcribe(samples: Samples) -> str:
        segments, _ = pipeline.transcribe(samples, language="en", beam_size=1, word_timestamps=True)
        return " ".join(segment.text for segment in segments)

    return transcribe


def run_peer(recordings: Sequence[Recording], processes: int = 1) -> list[Heard]:
    hear = partial(_hear, max(1, usable_cores() // processes))
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(hear, [recordings[0]] * processes))
        return list(tqdm(pool.map(hear, recordings), "faster-whisper", len(recordings), leave=False))


def compare(
    recordings: Sequence[Recording], ours_s: float, heard: Sequence[str], peer_s: float, peer: Sequence[Heard]
) -> dict[str, float]:
    truths = [recording.text for recording in recordings]
    return {
        "ratio": round(peer_s / ours_s, 2),
        "wer": word_error_percent(truths, heard),
        "peer_wer": word_error_percent(truths, [each.text for each in peer]),
        "ours_s": round(ours_s, 2),
        "peer_s": round(peer_s, 2),
    }


def compare_medians(
    recordings: Sequence[Recording], waits_s: Sequence[float], heard: Sequence[str]
) -> dict[str, float]:
    peer = run_peer(recordings)
    peer_s = statistics.median(each.took_s for each in peer)
    return compare(recordings, statistics.median(waits_s), heard, peer_s, peer) | {"p95_s": round(p95(waits_s), 2)}


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1] if len(values) > 1 else values[0]


def _hear(threads: int, recording: Recording) -> Heard:
    transcribe, began_at = faster_whisper(threads), time.monotonic()
    return Heard(transcribe(decode(recording.webm)), began_at, time.monotonic())
