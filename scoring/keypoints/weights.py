"""Trained weights on disk: a folder with the learned tensors and a description of what they fit."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from scoring.errors import InputError
from scoring.model_store import data_dir, model_folder

SHIPPED = Path(__file__).parent / "shipped"
TENSORS = "weights.safetensors"
DESCRIPTION = "detector.json"


@dataclass(frozen=True)
class Design:
    base: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    rank: int = 16
    frozen_share: float = 1 / 3  # The lowest layers get no adapter, which spares them the backward pass.


@dataclass(frozen=True)
class Calibration:
    """Turns the network's verdict logits into honest chances."""

    temperature: float = 1.0
    offsets: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)  # In the order of `Verdict`.


@dataclass(frozen=True)
class Weights:
    folder: Path
    design: Design = field(default_factory=Design)
    calibration: Calibration = field(default_factory=Calibration)
    trained_on: tuple[str, ...] = ()  # Prompt ids, which can never again serve as a fair test.

    @classmethod
    def read(cls, folder: Path) -> Weights:
        try:
            saved = json.loads((folder / DESCRIPTION).read_bytes())
            calibration = Calibration(saved["calibration"]["temperature"], tuple(saved["calibration"]["offsets"]))
            (folder / TENSORS).stat()
            return cls(folder, Design(**saved["design"]), calibration, tuple(saved["trained_on"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder} does not hold a detector's weights ({error}).") from error

    def write_description(self) -> None:
        description = {key: value for key, value in asdict(self).items() if key != "folder"}
        (self.folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", encoding="utf-8")

    @property
    def tensors(self) -> Path:
        return self.folder / TENSORS

    @property
    def name(self) -> str:
        digest = hashlib.sha256(self.tensors.read_bytes() + repr(self.calibration).encode())
        return f"{Path(self.design.base).name}+{digest.hexdigest()[:12]}"


def detector_dir() -> Path:
    return data_dir() / "detector"


def school_folder() -> Path:
    return detector_dir() / "active"


def checkpoint_path(run: str) -> Path:
    return detector_dir() / "checkpoints" / f"{run}.pt"


@contextmanager
def sole_trainer() -> Iterator[None]:
    """Two runs at once would write over each other's checkpoints and candidates."""
    detector_dir().mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(detector_dir() / "training.lock", timeout=0):
            yield
    except Timeout as error:
        raise InputError("Another training run is using this data directory. Wait for it to finish.") from error


def active_weights() -> Weights:
    """A school's own weights if it has trained any, and otherwise the shipped ones."""
    return Weights.read(school_folder() if school_folder().exists() else SHIPPED)


def base_folder(base: str) -> Path:
    """An adapted base is named relative to the data directory, so that the directory can move."""
    adapted = detector_dir() / base
    return adapted if adapted.is_dir() else model_folder(base)
