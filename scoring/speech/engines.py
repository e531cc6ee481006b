"""The two ways to run Whisper, behind one interface. Only loading one imports anything heavy."""

import ctypes
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from filelock import FileLock

from scoring.errors import InputError
from scoring.model_store import EngineName, ModelSettings, derived_folder, model_folder, usable_cores
from scoring.speech.decoding import Samples
from scoring.speech.transcript import Word


class Engine(Protocol):
    @property
    def name(self) -> str:
        """The model and what runs it, recorded with each transcript."""

    def recognise(self, clips: Sequence[Samples]) -> list[list[Word]]:
        """The English words in each clip of under 30 s, timed from the clip's start."""


def download_recogniser(settings: ModelSettings) -> None:
    if _chosen(settings) is EngineName.CTRANSLATE2:
        converted_folder(settings.whisper_model)
    else:
        model_folder(settings.whisper_model)


def load_engine(settings: ModelSettings) -> Engine:
    name = settings.whisper_model
    if _chosen(settings) is EngineName.CTRANSLATE2:
        from scoring.speech.ctranslate2_engine import CTranslate2Engine

        return CTranslate2Engine(name, converted_folder(name), settings.cores or usable_cores())
    from scoring.speech.openai_engine import OpenAIEngine

    return OpenAIEngine(name, model_folder(name))


def converted_folder(model: str) -> Path:
    """The checkpoint in CTranslate2's format, with 8-bit weights, converted the first time that it is asked for."""
    folder = derived_folder(model, "ctranslate2-int8")
    if not folder.exists():
        checkpoint = model_folder(model)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _convert(checkpoint, folder)
    return folder


def _convert(checkpoint: Path, folder: Path) -> None:
    print("Preparing the speech model for this computer. This happens once and takes under a minute.", file=sys.stderr)
    from ctranslate2.converters import TransformersConverter

    partial = Path(f"{folder}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        converter = TransformersConverter(str(checkpoint), copy_files=["tokenizer.json"])
        converter.convert(str(partial), quantization="int8")
    except (OSError, ValueError) as error:
        raise InputError(f"{checkpoint} is not a Whisper checkpoint in the Hugging Face format: {error}") from error
    partial.rename(folder)


def _chosen(settings: ModelSettings) -> EngineName:
    if settings.whisper_engine is None:
        return EngineName.OPENAI_WHISPER if _has_gpu() else EngineName.CTRANSLATE2
    try:
        return EngineName(settings.whisper_engine)
    except ValueError:
        raise InputError(f"There is no engine {settings.whisper_engine!r}. Use {' or '.join(EngineName)}.") from None


def _has_gpu() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")  # Without the driver the answer is no, and importing torch takes seconds.
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
