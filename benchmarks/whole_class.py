"""A class speaks at once and stops together. Ours: Stop to the last feedback. The peer transcribes all the files."""

import statistics
import time
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle, islice

from tqdm import tqdm

from benchmarks.installation import installation
from benchmarks.peers import Heard, compare, p95, run_peer
from benchmarks.recordings import add_data_arguments, read_recordings
from scoring.model_store import usable_cores

PAGES = ("/", "/practise/")
LOOK_EVERY_S = 0.5
LOOKS_PER_WEIGHING = 10  # Reading the memory in use takes a core for a moment.


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--learners", type=int, default=30)


def run(options: Namespace) -> dict[str, float]:
    recordings = list(islice(cycle(read_recordings(options.data, options.limit)), options.learners))
    chunks = [recording.chunks() for recording in recordings]
    page_times_s: list[float] = []
    peak_mb = 0.0
    with installation(options.learners + 1) as recount, ThreadPoolExecutor(options.learners) as pool:
        onlooker, *learners = recount.learners
        recount.warm_up(recordings[0])
        attempts = [learner.start(recount.prompt_id) for learner in learners]
        stop_at = time.monotonic() + max(recording.duration_s for recording in recordings)
        speaking = [
            pool.submit(learner.speak, attempt, its_chunks, stop_at - recording.duration_s)
            for learner, attempt, recording, its_chunks in zip(learners, attempts, recordings, chunks, strict=True)
        ]
        with tqdm(desc="Recount", total=len(speaking), leave=False) as progress:
            while unanswered := wait(speaking, LOOK_EVERY_S).not_done:
                asked_at = time.monotonic()
                onlooker.request("GET", PAGES[len(page_times_s) % len(PAGES)])
                page_times_s.append(time.monotonic() - asked_at)
                if len(page_times_s) % LOOKS_PER_WEIGHING == 0:
                    peak_mb = max(peak_mb, recount.memory_mb())
                progress.update(len(speaking) - len(unanswered) - progress.n)
        outcomes = [future.result() for future in speaking]
    waits_s, peer = [outcome.wait_s for outcome in outcomes], run_peer(recordings)
    return compare(recordings, max(waits_s), [outcome.transcript for outcome in outcomes], _span_s(peer), peer) | {
        "median_wait_s": round(statistics.median(waits_s), 2),
        "peer_process_per_core_s": round(_span_s(run_peer(recordings, processes=usable_cores())), 2),
        "chunk_p95_ms": round(1000 * p95([each for learner in learners for each in learner.chunk_times_s])),
        "page_p95_ms": round(1000 * p95(page_times_s)),
        "peak_memory_mb": round(peak_mb),
    }


def _span_s(heard: list[Heard]) -> float:
    return max(each.ended_at for each in heard) - min(each.began_at for each in heard)
