"""Which models to use and where they lie. A model is downloaded once and read from its folder ever after."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path, user_data_path

from scoring.errors import InputError

# Safetensors and what describes them: no pickles and no code.
MODEL_FILES = ("*.json", "*.txt", "*.model", "model*.safetensors")
LONGEST_TIMEOUT_S = 24 * 60 * 60


def data_dir() -> Path:
    return Path(os.environ.get("RECOUNT_DATA_DIR") or user_data_path("recount")).absolute()


def models_dir() -> Path:
    return Path(os.environ.get("RECOUNT_MODELS_DIR") or user_cache_path("recount") / "models").absolute()


def usable_cores() -> int:
    """A container often sees every core of its host, and is allowed the time of a few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # No control group, or no limit in it.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


class EngineName(StrEnum):
    CTRANSLATE2 = "ctranslate2"
    OPENAI_WHISPER = "openai-whisper"


@dataclass(frozen=True)
class ModelSettings:
    whisper_model: str = "openai/whisper-small"
    whisper_engine: str | None = None  # None chooses by the hardware.
    cores: int | None = None  # None uses all that this process may.

    @classmethod
    def from_environment(cls) -> ModelSettings:
        return cls(
            whisper_model=os.environ.get("RECOUNT_WHISPER_MODEL") or cls.whisper_model,
            whisper_engine=os.environ.get("RECOUNT_WHISPER_ENGINE") or None,
        )


def stored_folder(name: str) -> Path:
    """Where a model given as a Hugging Face name or as a path is, or will be once it is downloaded."""
    return Path(name) if Path(name).is_dir() else models_dir() / name.replace("/", "--")


def model_folder(name: str, files: Sequence[str] = MODEL_FILES) -> Path:
    folder = stored_folder(name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _download(name, files, folder)
    return folder


def derived_folder(name: str, kind: str) -> Path:
    """Where to keep something made from a model, such as a converted copy."""
    source = str(Path(name).resolve()) if Path(name).is_dir() else name
    return models_dir() / f"{source.strip('/').replace('/', '--')}--{kind}"


def _download(name: str, files: Sequence[str], folder: Path) -> None:
    from huggingface_hub import constants, snapshot_download

    # Slow mirrors are given an endless HF_HUB_ETAG_TIMEOUT, which overflows in the HTTP client as it connects.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_TIMEOUT_S)
    partial = Path(f"{folder}.partial")  # Renamed when whole, so a broken download resumes and is never loaded.
    try:
        snapshot_download(name, local_dir=partial, allow_patterns=list(files))
    except Exception as error:
        raise InputError(
            f"Could not download the model {name} from huggingface.co ({type(error).__name__}). "
            f"Check the name and the connection, or copy a models folder to {folder.parent}."
        ) from error
    partial.rename(folder)
