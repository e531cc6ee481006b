"""Every page, export and command, on a large school and on one a hundredth of its size."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

from django.urls import reverse
from tqdm import tqdm

from benchmarks.installation import MANAGE, environment, free_port, inside
from benchmarks.learner import Learner
from feedback.urls import urlpatterns

REPEATS = 5
EXPORTS = ("export_assignment", "export_class", "export_findings", "export_prompts", "download_attempt")
VARIANTS = {
    "export_assignment": ["", "?by=attempt"],
    "export_class": ["", "?by=attempt"],
    "export_prompts": ["?tab=school"],
}
ASSET = re.compile(r'(?:href|src)="(/static/[^"]+)"|(?:from|import) "(\.[^"]+)"')


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--learners", type=int, default=2000, help="in the large school; each has 50 attempts")


def run(options: Namespace) -> dict[str, object]:
    (small, _), (large, recorder_kb) = measure(max(2, options.learners // 100)), measure(options.learners)
    print(f"{'':36}{'small, ms':>10}{'large, ms':>10}")
    for name in sorted(large, key=large.__getitem__, reverse=True):
        print(f"{name:36}{small.get(name, 0):10.0f}{large[name]:10.0f}")
    pages = {name: ms for name, ms in large.items() if not name.startswith(("recount ", *EXPORTS))}
    slowest = max(pages, key=pages.__getitem__)
    return {
        "pages": len(pages),
        "median_page_ms": round(statistics.median(pages.values())),
        "slowest_page": slowest,
        "slowest_page_ms": round(pages[slowest]),
        "help_ms": round(large["recount --help"]),
        "recording_page_kb": recorder_kb,
    }


def measure(learners: int) -> tuple[dict[str, float], int]:
    with tempfile.TemporaryDirectory(prefix="recount-bench-") as name:
        folder, port = Path(name), free_port()
        env = environment(folder / "data")
        sessions, values = json.loads(inside(env, f"from benchmarks.school import fill; print(fill({learners}))"))
        people = [Learner(port, session) for session in sessions]
        with subprocess.Popen([*MANAGE, "web", f"--port={port}"], env=env, stdout=sys.stderr) as web:
            try:
                while web.poll() is None and not _opens(people[0], reverse("alive")):
                    time.sleep(0.1)
                times_ms = dict(_time_pages(people, values))
                recorder_kb = _weight_kb(people[1], reverse("attempt", args=[values["unfinished_id"]]))
            finally:
                web.terminate()
        return times_ms | dict(_time_commands(env, folder, learners)), recorder_kb


def _time_pages(people: list[Learner], values: Mapping[str, str]) -> Iterator[tuple[str, float]]:
    """Each address that one of the people can GET."""
    paths = {"attempt (recording)": reverse("attempt", args=[values["unfinished_id"]])}
    for route in urlpatterns:
        if route.name and set(route.pattern.converters) <= set(values):
            path = reverse(route.name, kwargs={key: values[key] for key in route.pattern.converters})
            paths |= {route.name + query: path + query for query in VARIANTS.get(route.name, [""])}
    for name, path in tqdm(paths.items(), "Pages", leave=False):
        for person in people:
            if _opens(person, path):
                repeats = 1 if name.startswith(EXPORTS) else REPEATS
                label = name if person is people[0] else f"{name} (learner)"
                yield label, statistics.median(_ms(partial(person.request, "GET", path)) for _ in range(repeats))


def _time_commands(env: Mapping[str, str], folder: Path, learners: int) -> Iterator[tuple[str, float]]:
    roster, prompts = folder / "roster.csv", folder / "prompts.csv"
    roster.write_text("name\n" + "".join(f"Newcomer {n}\n" for n in range(learners // 2)))
    rows = (f"p{n},Question {n}?,One {n}.,Two {n}.\n" for n in range(learners // 2))
    prompts.write_text("id,question,key point 1,key point 2\n" + "".join(rows))
    commands = [
        ["--help"],
        ["migrate"],
        ["import_roster", str(roster), "--class=Newcomers", "--teacher=head"],
        ["import_prompts", str(prompts)],
        ["export_prompts", str(folder / "prompts.xlsx")],
        ["export_findings", str(folder / "findings.jsonl")],
        ["backup", str(folder / "backup.zip")],
    ]
    run_quietly = partial(subprocess.run, stdout=subprocess.DEVNULL, check=True)
    for command in tqdm(commands, "Commands", leave=False):
        yield f"recount {command[0]}", _ms(partial(run_quietly, [*MANAGE, *command], env=env))
    restore = [*MANAGE, "restore", str(folder / "backup.zip")]
    yield "recount restore", _ms(partial(run_quietly, restore, env=environment(folder / "restored")))


def _weight_kb(person: Learner, page: str) -> int:
    """The page with every stylesheet, script and picture that it loads, uncompressed."""
    sizes, waiting = {}, [page]
    while waiting:
        if (path := waiting.pop()) not in sizes:
            content = person.request("GET", path)[1]
            sizes[path] = len(content)
            waiting += [urljoin(path, "".join(found)) for found in ASSET.findall(content.decode())]
    return round(sum(sizes.values()) / 1000)


def _opens(person: Learner, path: str) -> bool:
    with suppress(ConnectionError):
        return bool(person.request("GET", path))
    return False


def _ms(work: Callable[[], object]) -> float:
    began_at = time.monotonic()
    work()
    return 1000 * (time.monotonic() - began_at)
