"""Whether the installation grows: its memory over many uploaded answers, each a different length."""

import random
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

from benchmarks.installation import installation
from benchmarks.learner import Learner
from benchmarks.recordings import add_data_arguments, read_recordings

AT_ONCE = 4
SHORTEST_S = 5
PARTS = 5


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--longest", type=int, default=60, metavar="SECONDS")


def run(options: Namespace) -> dict[str, object]:
    recordings, chance = read_recordings(options.data, options.limit), random.Random(0)
    chunks = [[data for _, data in recording.chunks()] for recording in recordings]
    sizes_mb = []
    with installation(AT_ONCE) as recount, ThreadPoolExecutor(AT_ONCE) as pool:

        def answer(learner: Learner, file: bytes) -> None:
            learner.upload(learner.start(recount.prompt_id), file)

        for _ in tqdm(range(options.answers // AT_ONCE), "Rounds", leave=False):
            files = [
                b"".join(chance.choice(chunks)[: chance.randint(SHORTEST_S, options.longest)]) for _ in range(AT_ONCE)
            ]
            list(pool.map(answer, recount.learners, files))
            sizes_mb.append(round(recount.memory_mb()))
    fifths = [sizes_mb[len(sizes_mb) * part // PARTS : len(sizes_mb) * (part + 1) // PARTS] for part in range(PARTS)]
    return {"answers": len(sizes_mb) * AT_ONCE, "peak_mb_by_fifth": [max(fifth, default=None) for fifth in fifths]}
