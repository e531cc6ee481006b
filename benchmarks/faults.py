"""Is any answer lost, marked twice or left waiting, whatever goes wrong meanwhile?"""

import random
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter

from benchmarks.mishaps import clusters
from benchmarks.mishaps.speakers import Speakers
from benchmarks.mishaps.strikes import STRIKES

SIZES = {"embedded": clusters.embedded, "large": clusters.large}
ROUNDS = 2


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--size", choices=SIZES, help="only this one (default: both)")
    parser.add_argument("--answers", type=int, help="on each size (default: 200, or 30 with --short)")
    parser.add_argument("--short", action="store_true", help="each fault once, with shorter leases and sweeps")
    parser.add_argument("--seed", type=int, default=0)


def run(options: Namespace) -> dict[str, int]:
    totals = Counter({"attempts": 0, "lost": 0, "duplicated": 0, "stuck": 0})
    for size in [options.size] if options.size else SIZES:
        result = _run_on(size, options)
        print(f"{size}: {result}", file=sys.stderr)
        totals.update(result)
    return dict(totals)


def _run_on(size: str, options: Namespace) -> dict[str, int]:
    chance, answers = random.Random(options.seed), options.answers or (30 if options.short else 200)
    with SIZES[size](options.short) as cluster, Speakers(cluster, chance) as speakers:
        strikes = [strike for strike in STRIKES if strike.applies_to(cluster)] * (1 if options.short else ROUNDS)
        chance.shuffle(strikes)
        speakers.begin(1)
        speakers.wait_for_outcomes()  # The models are loaded, so the first fault meets a working installation.
        speakers.begin(1, poisoned=True)
        for done, strike in enumerate(strikes):
            refused_before = speakers.refusals
            speakers.next_wave = max(1, (answers - len(speakers.answers)) // (len(strikes) - done))
            strike.make(cluster, speakers)
            cluster.revive()
            speakers.wait_until_sent()
            cluster.say(f"{strike.description}; requests sent again: {speakers.refusals - refused_before}")
        speakers.wait_for_outcomes()
        if unlucky := [answer.attempt_id for answer in speakers.sound_but_failed()]:
            cluster.say(f"Sound answers cut off three times, which the administrator tries again: {len(unlucky)}")
            cluster.inside("retry", unlucky)
            speakers.wait_for_outcomes(again=True)
        result: dict[str, int] = cluster.inside("judge", [answer.as_sent() for answer in speakers.answers])
        if any(result[name] for name in ("lost", "duplicated", "stuck")):
            cluster.show_log()
        return result
