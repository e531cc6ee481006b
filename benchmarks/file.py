"""One file at a time. Ours: from the start of the upload to feedback on the socket. The peer transcribes it."""

from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from benchmarks.installation import installation
from benchmarks.peers import compare_medians
from benchmarks.recordings import add_data_arguments, read_recordings


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)


def run(options: Namespace) -> dict[str, float]:
    recordings = read_recordings(options.data, options.limit)
    with installation(learners=1) as recount:
        [learner] = recount.learners
        recount.warm_up(recordings[0])
        outcomes = [
            learner.upload(learner.start(recount.prompt_id), recording.webm)
            for recording in tqdm(recordings, "Recount", leave=False)
        ]
    return compare_medians(recordings, [each.wait_s for each in outcomes], [each.transcript for each in outcomes])
