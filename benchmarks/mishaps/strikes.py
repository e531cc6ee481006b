"""The faults. Each lets a wave of learners begin, and strikes while their answers are on the way."""

import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from benchmarks.mishaps.clusters import Cluster
from benchmarks.mishaps.entry import SHORT_LEASE, SHORT_SWEEP_S
from benchmarks.mishaps.speakers import Speakers
from benchmarks.services import Service, kill_family
from feedback.actions.leases import LEASE
from feedback.queues import SWEEP_EVERY_S, Queue

MARKING_WITHIN_S = 60
OUTAGE_S = 3


@dataclass(frozen=True)
class Strike:
    description: str
    make: Callable[[Cluster, Speakers], None]
    applies_to: Callable[[Cluster], object] = lambda cluster: True


def _signal(processes: Iterable[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _workers(cluster: Cluster) -> tuple[list[psutil.Process], list[psutil.Process]]:
    """Those that take messages from the broker, and their children, which do the work."""
    everyone = cluster.processes("worker", Queue.ANSWERS)
    children = []
    for process in everyone:
        with suppress(psutil.NoSuchProcess):
            children += [process] if process.parent() in everyone else []
    return [process for process in everyone if process not in children], children


def _in_mid_speech(speakers: Speakers) -> None:
    speakers.begin()
    time.sleep(speakers.chance.uniform(0.4, 1.0))


def _in_mid_marking(speakers: Speakers) -> None:
    speakers.begin()
    if not speakers.wait_for_marking(MARKING_WITHIN_S):
        speakers.cluster.say("(No answer was seen being marked when the next fault struck.)")


@contextmanager
def _messages_piled_up(cluster: Cluster, speakers: Speakers) -> Iterator[None]:
    consumers, _ = _workers(cluster)
    _signal(consumers, signal.SIGSTOP)
    try:
        speakers.begin()
        speakers.wait_until_sent()
        yield
    finally:
        _signal(consumers, signal.SIGCONT)


def _kill_web(cluster: Cluster, speakers: Speakers) -> None:
    _in_mid_speech(speakers)
    _signal(cluster.processes("web"), signal.SIGKILL)


def _kill_worker_children(cluster: Cluster, speakers: Speakers) -> None:
    _in_mid_marking(speakers)
    _signal(_workers(cluster)[1], signal.SIGKILL)


def _kill_workers(cluster: Cluster, speakers: Speakers) -> None:
    _in_mid_marking(speakers)
    _signal(cluster.processes("worker", Queue.ANSWERS), signal.SIGKILL)


def _freeze_worker(cluster: Cluster, speakers: Speakers) -> None:
    _in_mid_marking(speakers)
    frozen = cluster.hosts[-1].family()[1:]
    _signal(frozen, signal.SIGSTOP)
    lease, sweep_s = (SHORT_LEASE, SHORT_SWEEP_S) if cluster.is_short else (LEASE, SWEEP_EVERY_S)
    time.sleep(lease.total_seconds() + sweep_s + OUTAGE_S)
    _signal(frozen, signal.SIGCONT)


def _kill_everything(cluster: Cluster, speakers: Speakers) -> None:
    _in_mid_speech(speakers)
    for host in cluster.hosts:
        host.kill()


def _killing(service_of: Callable[[Cluster], Service | None]) -> Callable[[Cluster, Speakers], None]:
    def strike(cluster: Cluster, speakers: Speakers) -> None:
        _in_mid_speech(speakers)
        service = service_of(cluster)
        assert service is not None
        kill_family(service.process)
        time.sleep(OUTAGE_S)

    return strike


def _lose_messages(cluster: Cluster, speakers: Speakers) -> None:
    with _messages_piled_up(cluster, speakers):
        if cluster.broker:
            cluster.broker.client().flushall()
        for message in cluster.disk.glob("*/queue/*.msg"):
            message.unlink(missing_ok=True)


def _repeat_messages(cluster: Cluster, speakers: Speakers) -> None:
    with _messages_piled_up(cluster, speakers):
        if cluster.broker:
            broker: Any = cluster.broker.client()
            messages = 2 * (broker.lpop(Queue.ANSWERS.value, 100_000) or [])
            speakers.chance.shuffle(messages)
            for message in messages:
                broker.rpush(Queue.ANSWERS.value, message)
        for file in list(cluster.disk.glob(f"*/queue/*.{Queue.ANSWERS}.msg")):
            with suppress(FileNotFoundError):  # Names are the order.
                file.with_name(f"{speakers.chance.random():.15f}_{file.name}").hardlink_to(file)
                file.rename(file.with_name(f"{speakers.chance.random():.15f}_{file.name}"))


def _fill_disk(cluster: Cluster, speakers: Speakers) -> None:
    _in_mid_speech(speakers)
    filler, deadline = cluster.disk / "filler", time.monotonic() + 2 * OUTAGE_S
    with filler.open("wb", buffering=0) as file:
        while time.monotonic() < deadline:  # Also takes whatever is freed meanwhile.
            try:
                file.write(bytes(1024**2))
            except OSError:
                time.sleep(0.02)
    filler.unlink()


STRIKES = (
    Strike("Killed the web servers", _kill_web),
    Strike("Killed the processes that were marking", _kill_worker_children),
    Strike("Killed the workers", _kill_workers),
    Strike("Flushed the queue", _lose_messages),
    Strike("Repeated and shuffled the queue's messages", _repeat_messages),
    Strike("Filled the disk", _fill_disk, lambda cluster: cluster.can_fill_disk),
    Strike("Killed everything, and so SQLite", _kill_everything, lambda cluster: not cluster.database),
    Strike("Froze a worker until its lease ran out", _freeze_worker, lambda cluster: cluster.database),
    Strike("Killed PostgreSQL", _killing(lambda cluster: cluster.database), lambda cluster: cluster.database),
    Strike("Killed Redis", _killing(lambda cluster: cluster.broker), lambda cluster: cluster.broker),
    Strike("Killed the S3 server", _killing(lambda cluster: cluster.store), lambda cluster: cluster.store),
)
