"""One learner at a time speaks in real time. Ours: Stop to feedback on the socket. The peer transcribes the file."""

import time
from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from benchmarks.installation import installation
from benchmarks.peers import compare_medians
from benchmarks.recordings import add_data_arguments, read_recordings


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)


def run(options: Namespace) -> dict[str, float]:
    recordings, outcomes = read_recordings(options.data, options.limit), []
    with installation(learners=1) as recount:
        [learner] = recount.learners
        recount.warm_up(recordings[0])
        for recording in (progress := tqdm(recordings, "Recount", leave=False)):
            attempt, chunks = learner.start(recount.prompt_id), recording.chunks()
            outcomes.append(learner.speak(attempt, chunks, time.monotonic()))
            progress.set_postfix(wait_s=outcomes[-1].wait_s)
    return compare_medians(recordings, [each.wait_s for each in outcomes], [each.transcript for each in outcomes])
