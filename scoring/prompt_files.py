"""A prompt from a YAML or JSON file that a person wrote."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

import yaml

from scoring.errors import InputError
from scoring.prompt import MAX_KEY_POINTS, Prompt
from scoring.text_files import read_text_file

TEXTS = ("question", "reading", "listening", "sample")
KEYS = (*TEXTS, "key_points")
NOT_A_PROMPT = f"it must hold one prompt, with the keys {', '.join(KEYS)}"

Entries = list[tuple[str, object]]


def read_prompt(path: Path) -> Prompt:
    # Pasting from a web page or a chat brings no-break spaces and code fences.
    source = re.sub(r"(?m)^```\w* *$", "", read_text_file(path).replace("\N{NO-BREAK SPACE}", " "))
    if not source.strip():
        raise InputError(f"{path}: The file is empty.")
    try:
        return _prompt(_entries(source, path.suffix.lower()))
    except json.JSONDecodeError as error:
        problem = (
            "a second prompt begins, and a file holds one"
            if error.msg == "Extra data"
            else f"this is not valid JSON ({error.msg}). JSON allows no comments, and no comma before a closing bracket"
        )
        raise InputError(f"{path}, line {error.lineno}: {problem}.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}, line {line}: this is not valid YAML ({error.problem}). Indent with spaces, "
            "and write a text that has a colon or quotation marks in it on indented lines after “listening: |”."
        ) from error
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: {error}.") from error


def _entries(source: str, suffix: str) -> Entries:
    if suffix in (".json", ".jsonl") or source.lstrip().startswith("{"):
        try:
            return _json_entries(source)
        except json.JSONDecodeError:
            if suffix not in (".yaml", ".yml"):
                raise
    root = yaml.compose(source, yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):
        raise ValueError(NOT_A_PROMPT)
    return [
        (str(key.value), [_as_written(item) for item in value.value])
        if isinstance(value, yaml.SequenceNode)
        else (str(key.value), _scalar(value))
        for key, value in root.value
    ]


def _json_entries(source: str) -> Entries:
    # Objects come as tuples of pairs, which keeps a key that is given twice.
    root = json.loads(source, object_pairs_hook=tuple, parse_int=str, parse_float=str, strict=False)
    if not isinstance(root, tuple):
        raise ValueError(NOT_A_PROMPT)
    return list(root)


def _scalar(node: yaml.Node) -> object:
    """The characters themselves: left to YAML, "No" would be false and "12:30" would be 750."""
    return None if node.tag.endswith(":null") else node.value


def _as_written(item: yaml.Node) -> object:
    """To YAML, "- Good: it is cheap" is a mapping. To its writer it is a key point."""
    if isinstance(item, yaml.MappingNode) and len(item.value) == 1:
        key, value = item.value[0]
        if isinstance(key, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode):
            return value.value if key.value == "text" else f"{key.value}: {value.value}"
    return _scalar(item)


def _prompt(entries: Iterable[tuple[str, object]]) -> Prompt:
    fields: dict[str, object] = {}
    for written, value in entries:
        key = re.sub(r"[\s-]+", "_", written.strip().lower())
        if key in fields and key in KEYS:
            raise ValueError(f'"{written}" is given twice')
        if key not in KEYS and (meant := get_close_matches(key, KEYS, n=1, cutoff=0.8)):
            raise ValueError(f'there is no key "{written}"; write "{meant[0]}"')
        fields[key] = value
    points = fields.get("key_points")
    if not isinstance(points, list):
        raise ValueError('"key_points" must be given, as a list')
    key_points = tuple(filter(None, (" ".join(_text(point, "each key point").split()) for point in points)))
    if not 1 <= len(key_points) <= MAX_KEY_POINTS:
        raise ValueError(f"a prompt has 1 to {MAX_KEY_POINTS} key points, and this has {len(key_points)}")
    return Prompt(key_points=key_points, **{key: _text(fields.get(key), f'"{key}"') for key in TEXTS})


def _text(value: object, name: str) -> str:
    if value is not None and not isinstance(value, str):
        raise ValueError(f"{name} must be text; in YAML, write a text that has a colon in it within quotation marks")
    return (value or "").strip()
