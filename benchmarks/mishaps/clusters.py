"""The two sizes of installation, as processes that can be killed and started again."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from benchmarks.installation import MANAGE, ROOT, environment, free_port
from benchmarks.mishaps import entry
from benchmarks.services import NotInstalled, Postgres, Redis, Seaweed, kill_family

LEARNERS = 12
DISK_MB = 256
COMMON = {"RECOUNT_WHISPER_MODEL": "openai/whisper-tiny", "PYTHONPATH": str(ROOT)}


@dataclass
class Host:
    """One command, which is started again when it dies, as systemd would."""

    arguments: list[str]
    env: dict[str, str]
    log: Path
    process: subprocess.Popen[bytes] | None = None

    def revive(self) -> None:
        if self.process is None or self.process.poll() is not None:
            with self.log.open("ab") as log:
                command = [sys.executable, entry.__file__, *self.arguments]
                self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)

    def kill(self) -> None:
        if self.process:
            kill_family(self.process)

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            if self.process:
                return [head := psutil.Process(self.process.pid), *head.children(recursive=True)]
        return []


@dataclass
class Cluster:
    name: str
    is_short: bool
    log: Path
    disk: Path
    can_fill_disk: bool
    hosts: list[Host] = field(default_factory=list)
    ports: list[int] = field(default_factory=list)
    database: Postgres | None = None
    broker: Redis | None = None
    store: Seaweed | None = None
    prompt_id: str = ""
    sessions: list[str] = field(default_factory=list)
    began_at: float = field(default_factory=time.monotonic)

    def add_host(self, data_dir: str, arguments: list[str], settings: dict[str, str]) -> None:
        short = {"FAULTS_SHORT": "1"} if self.is_short else {}
        self.hosts.append(Host(arguments, environment(self.disk / data_dir, **COMMON, **short, **settings), self.log))

    def set_up(self) -> None:
        for command in ("migrate", "download_models"):
            subprocess.run([*MANAGE, command, "--verbosity=0"], env=self.hosts[0].env, check=True)
        self.prompt_id, self.sessions = self.inside("prepare", LEARNERS)
        self.revive()

    def revive(self) -> None:
        for service in filter(None, (self.database, self.broker, self.store)):
            if service.process.poll() is not None:
                service.start()
        for host in self.hosts:
            host.revive()

    def processes(self, *command: str) -> list[psutil.Process]:
        """Those of ours that run this command. Each comes before its children."""
        found = []
        for process in (member for host in self.hosts for member in host.family()):
            with suppress(psutil.NoSuchProcess):
                if tuple(process.cmdline()[2 : 2 + len(command)]) == command:
                    found.append(process)
        return found

    def inside(self, function: str, argument: Any) -> Any:
        script = f"import json, benchmarks.mishaps.inside as i; print(json.dumps(i.{function}(json.loads(input()))))"
        command = [*MANAGE, "shell", "--verbosity=0", "--command", script]
        env = self.hosts[0].env | {"TRANSFORMERS_VERBOSITY": "error", "TQDM_DISABLE": "1"}
        return json.loads(subprocess.check_output(command, env=env, input=json.dumps(argument).encode()))

    def say(self, text: str) -> None:
        print(f"{self.name} {time.monotonic() - self.began_at:4.0f} s  {text}", file=sys.stderr, flush=True)

    def show_log(self) -> None:
        print(self.log.read_text(errors="replace")[-20_000:], file=sys.stderr)


@contextmanager
def embedded(is_short: bool) -> Iterator[Cluster]:
    with _cluster("embedded", is_short) as (cluster, _):
        cluster.ports = [free_port()]
        cluster.add_host("laptop", ["serve", f"--port={cluster.ports[0]}"], {})
        cluster.set_up()
        yield cluster


@contextmanager
def large(is_short: bool) -> Iterator[Cluster]:
    """Two web servers and two workers, each with a data directory of its own."""
    with _cluster("large", is_short) as (cluster, stack):
        cluster.database = stack.enter_context(Postgres(cluster.disk))
        cluster.broker = stack.enter_context(Redis())
        settings = cluster.database.settings | cluster.broker.settings | {"RECOUNT_SECRET_KEY": os.urandom(32).hex()}
        try:
            cluster.store = stack.enter_context(Seaweed())
            settings |= cluster.store.settings
        except NotInstalled:
            cluster.say("SeaweedFS (weed) is not installed, so the hosts share a folder in place of S3.")
        cluster.ports = [free_port(), free_port()]
        commands = [*(["web", f"--port={port}"] for port in cluster.ports), ["worker"], ["worker"]]
        (cluster.disk / "shared").mkdir()
        for number, arguments in enumerate(commands):
            cluster.add_host(name := f"host-{number}", arguments, settings)
            (cluster.disk / name).mkdir()
            if not cluster.store:
                (cluster.disk / name / "files").symlink_to(cluster.disk / "shared")
        cluster.set_up()
        yield cluster


@contextmanager
def _cluster(name: str, is_short: bool) -> Iterator[tuple[Cluster, ExitStack]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="recount-faults-")))
        folder.chmod(0o711)  # PostgreSQL may run as another user.
        disk, log = folder / "disk", folder / "log"
        disk.mkdir()
        log.touch()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "recount", str(disk)]
        cluster = Cluster(name, is_short, log, disk, subprocess.call(mount, stderr=subprocess.DEVNULL) == 0)
        if cluster.can_fill_disk:
            stack.callback(subprocess.call, ["umount", "--lazy", str(disk)])
        else:
            cluster.say("A tmpfs cannot be mounted here (it needs root), so running out of space is NOT tried.")
        try:
            yield cluster, stack
            assert entry.CONTACT not in log.read_text(errors="replace"), "A process reached for the network."
        except Exception:
            cluster.show_log()
            raise
        finally:
            for host in cluster.hosts:
                host.kill()
