"""Real PostgreSQL, Redis and S3 servers on loopback, each with its own port and folder, for tests and benchmarks."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import boto3
import psutil
import psycopg
import redis
from botocore.config import Config

from benchmarks.installation import free_port
from scoring.errors import InputError

HOST = "127.0.0.1"
START_WITHIN_S = 120
MOST_STARTS = 20


class NotInstalled(InputError):
    pass


def kill_family(process: subprocess.Popen[bytes]) -> None:
    """SIGKILL for the process and all that it started, as in a power cut."""
    with suppress(psutil.NoSuchProcess):
        process.send_signal(signal.SIGSTOP)  # So that it starts no more.
        for member in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.kill()
    process.wait()


class Service:
    program_name: str
    user: str | None = None

    def __init__(self, parent: Path | None = None) -> None:
        elsewhere = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{self.program_name}"))
        if not (program := shutil.which(self.program_name) or (elsewhere and elsewhere[-1])):
            raise NotInstalled(f"{self.program_name} is not installed.")
        self.program, self.port = Path(program), free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"recount-{self.program_name}-", dir=parent))

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            undo.callback(shutil.rmtree, self.folder, ignore_errors=True)
            self.prepare()
            self.start()
            undo.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        kill_family(self.process)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        deadline = time.monotonic() + START_WITHIN_S
        with tempfile.TemporaryFile() as log:
            command = [str(self.program), *self.arguments()]
            for _ in range(MOST_STARTS):
                self.process = subprocess.Popen(command, cwd=self.folder, user=self.user, stdout=log, stderr=log)
                while self.process.poll() is None and time.monotonic() < deadline:
                    with suppress(Exception):
                        return self.use()
                    time.sleep(0.1)
                kill_family(self.process)
                time.sleep(0.5)  # What a killed one held may not have been let go yet.
            log.seek(0)
            raise RuntimeError(f"{self.program_name} did not start: {log.read()[-2000:].decode()}")

    def prepare(self) -> None:
        """Before the first start."""

    def arguments(self) -> list[str]:
        raise NotImplementedError

    def use(self) -> None:
        """Raises until the server is ready."""
        raise NotImplementedError

    @property
    def settings(self) -> dict[str, str]:
        raise NotImplementedError


class Postgres(Service):
    program_name = "postgres"
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def prepare(self) -> None:
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=recount", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--wal-segsize=1"]
        command = [str(self.program.resolve().with_name("initdb")), *options, "--no-sync", "data"]
        subprocess.run(command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=True)

    def arguments(self) -> list[str]:
        # System V and POSIX shared memory would outlive a killed server.
        options = ["unix_socket_directories=", "dynamic_shared_memory_type=mmap", "max_wal_size=32MB"]
        return ["-D", "data", "-h", HOST, "-p", str(self.port), *(f"--{option}" for option in options)]

    def use(self) -> None:
        psycopg.connect(self.url("postgres"), connect_timeout=2).close()

    def url(self, database: str) -> str:
        return f"postgresql://recount@{HOST}:{self.port}/{database}"

    @property
    def settings(self) -> dict[str, str]:
        return {"RECOUNT_DATABASE_URL": self.url("postgres")}


class Redis(Service):
    program_name = "redis-server"

    def arguments(self) -> list[str]:
        return ["--bind", HOST, "--port", str(self.port), "--save", ""]

    def client(self) -> redis.Redis:
        return redis.Redis(HOST, self.port)

    def use(self) -> None:
        self.client().ping()

    @property
    def settings(self) -> dict[str, str]:
        return {"RECOUNT_REDIS_URL": f"redis://{HOST}:{self.port}/0"}


class Seaweed(Service):
    """SeaweedFS, an S3-compatible store."""

    program_name = "weed"
    bucket, access_key, secret_key = "recount", "recount", "only-for-this-test"

    def prepare(self) -> None:
        credentials = [{"accessKey": self.access_key, "secretKey": self.secret_key}]
        identity = {"name": "recount", "credentials": credentials, "actions": ["Admin", "Read", "List", "Write"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
        self.ports = {name: free_port() for name in (*names, "s3.port.grpc")} | {"s3.port": self.port}

    def arguments(self) -> list[str]:
        options: dict[str, Any] = self.ports | {
            "dir": self.folder,
            "ip": HOST,
            "ip.bind": HOST,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 512,
            "volume.max": 32,
            "volume.minFreeSpace": "100MiB",
            "filer.localSocket": self.folder / "filer.sock",
            "s3.localSocket": self.folder / "s3.sock",
            "s3.config": "s3.json",
            "s3.port.iceberg": 0,
        }
        return ["server", "-s3", *(f"-{name}={value}" for name, value in options.items())]

    def client(self) -> Any:
        return boto3.client(
            "s3",
            endpoint_url=f"http://{HOST}:{self.port}",
            region_name="us-east-1",
            aws_access_key_id=self.access_key,
            aws_secret_access_key=self.secret_key,
            config=Config(retries={"total_max_attempts": 1}, read_timeout=10),
        )

    def use(self) -> None:
        socket.create_connection((HOST, self.port)).close()
        client = self.client()
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket=self.bucket)
        client.put_object(Bucket=self.bucket, Key="ready", Body=b"ready")
        client.delete_object(Bucket=self.bucket, Key="ready")

    @property
    def settings(self) -> dict[str, str]:
        return {
            "RECOUNT_S3_ENDPOINT": f"http://{HOST}:{self.port}",
            "RECOUNT_S3_BUCKET": self.bucket,
            "RECOUNT_S3_ACCESS_KEY": self.access_key,
            "RECOUNT_S3_SECRET_KEY": self.secret_key,
        }


@contextmanager
def all_three() -> Iterator[dict[str, str]]:
    """The environment of the large size."""
    with Postgres() as database, Redis() as broker, Seaweed() as store:
        yield database.settings | broker.settings | store.settings
