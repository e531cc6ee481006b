"""Transcribing the files named on a command line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from scoring.errors import InputError
from scoring.model_store import ModelSettings
from scoring.speech.decoding import check, decode
from scoring.speech.transcriber import Job, Transcriber
from scoring.speech.transcript import Transcript


def transcribe_files(names: Sequence[str], settings: ModelSettings) -> Iterator[tuple[str, Transcript]]:
    """Each usable file with its transcript, in order. One bad file costs the others nothing, and is raised last."""
    refusals: list[str] = []
    usable = []
    for name in names:
        with _noting_refusal(name, refusals):
            check(Path(name))
            usable.append(name)
    if usable:  # Otherwise the refusal does not wait for a model.
        transcriber = Transcriber.load(settings)
        for name in tqdm(usable, unit="file", leave=False, disable=None):
            with _noting_refusal(name, refusals):
                yield name, transcriber.transcribe([Job(decode(Path(name)))])[0]
    if refusals:
        raise InputError("\n".join(refusals))


@contextmanager
def _noting_refusal(name: str, refusals: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        refusals.append(f"{name}: {error}")
