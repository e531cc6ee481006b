"""One prompt to mark answers against, from a YAML or JSON file that a person wrote."""

import re
from difflib import get_close_matches
from pathlib import Path

from scoring.documents import Pairs, Value, as_written, read_documents
from scoring.errors import InputError
from scoring.prompt import MAX_KEY_POINTS, Prompt
from scoring.text_files import read_text_file

TEXTS = ("question", "reading", "listening", "sample")
KEYS = (*TEXTS, "key_points")


def read_prompt(path: Path) -> Prompt:
    text = read_text_file(path)
    try:
        match read_documents(text, path.suffix.lower()):
            case []:
                raise InputError("The file is empty.")
            case [(_, Pairs() as mapping)]:
                return _prompt(mapping)
            case [_, (line, _), *_]:
                raise InputError(f"On line {line} a second prompt begins, and a file holds one.")
        raise InputError(f"The file must hold one prompt, with the keys {', '.join(KEYS)}.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _prompt(mapping: Pairs) -> Prompt:
    fields: dict[str, Value] = {}
    for written, value in mapping.items:
        key = re.sub(r"[\s-]+", "_", written.strip().lower())
        if key in fields and key in KEYS:
            raise InputError(f'"{written}" is given twice.')
        if key not in KEYS and (meant := get_close_matches(key, KEYS, n=1, cutoff=0.8)):
            raise InputError(f'There is no key "{written}"; write "{meant[0]}".')
        fields[key] = value
    points = fields.get("key_points")
    if not isinstance(points, list):
        raise InputError('"key_points" must be given, as a list.')
    key_points = tuple(filter(None, map(_key_point, points)))
    if not 1 <= len(key_points) <= MAX_KEY_POINTS:
        raise InputError(f"A prompt has 1 to {MAX_KEY_POINTS} key points, and this has {len(key_points)}.")
    return Prompt(key_points=key_points, **{key: _text(fields.get(key), f'"{key}"') for key in TEXTS})


def _key_point(item: Value) -> str:
    item = as_written(item)
    if isinstance(item, Pairs):
        item = dict(item.items).get("text", item)
    return " ".join(_text(item, "each key point").split())


def _text(value: Value, name: str) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError(f"In a prompt, {name} must be text. In YAML, put a text that has a colon in quotation marks.")
    return (value or "").strip()
