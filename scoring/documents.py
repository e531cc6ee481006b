"""YAML and JSON that a person wrote, as plain text, lists and mappings. Nothing in them is ever constructed or run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from scoring.errors import InputError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
YAML_SUFFIXES = (".yaml", ".yml")
YAML_NULLS = ("", "~", "null", "Null", "NULL")
MAX_DEPTH = 20
TOO_DEEP = "The file’s lists and mappings are nested too deeply."
SPACE = re.compile(r"\s*")
PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # libyaml is twenty times faster, where PyYAML has it.


@dataclass(frozen=True)
class Pairs:
    """A mapping, in which a key that was given twice is still there twice."""

    items: list[tuple[str, Value]]
    line: int | None = None


type Value = "str | list[Value] | Pairs | None"


def read_documents(text: str, suffix: str) -> list[tuple[int, Value]]:
    """Each top-level value, after the number of the line on which it starts."""
    # Pasting from a web page or a chat brings no-break spaces and code fences.
    source = re.sub(r"(?m)^```\w* *$", "", re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " "))
    if suffix in JSON_SUFFIXES or source.lstrip().startswith(("{", "[")):
        try:
            return list(_json_documents(source))
        except RecursionError as error:
            raise InputError(TOO_DEEP) from error
        except json.JSONDecodeError as error:
            if suffix not in YAML_SUFFIXES:
                raise InputError(
                    f"Line {error.lineno}: this is not valid JSON ({error.msg}). "
                    "JSON needs straight double quotation marks, no comments, and no comma before a closing bracket."
                ) from error
    try:
        return list(_yaml_documents(source))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"Line {line}: this is not valid YAML ({error.problem}). Indent with spaces, "
            "and write a text that has a colon or quotation marks in it on indented lines after “listening: |”."
        ) from error
    except yaml.YAMLError as error:
        raise InputError("The file has a control character in it, which YAML does not allow.") from error


def as_written(item: Value) -> Value:
    """To YAML, "- Good: it is cheap" is a mapping. To its writer it is a line of text."""
    match item:
        case Pairs([(key, str() | None as text)]) if key.lower() != "text":
            return f"{key}: {text or ''}"
    return item


def _json_documents(source: str) -> Iterator[tuple[int, Value]]:
    def pairs(items: list[tuple[str, Value | bool]]) -> Pairs:
        return Pairs([(key, str(value).lower() if isinstance(value, bool) else value) for key, value in items])

    # NaN is how data tools write an empty cell.
    decoder = json.JSONDecoder(
        object_pairs_hook=pairs, parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
    )
    line, start, end = 1, 0, 0
    while (gap := SPACE.match(source, end)) and gap.end() < len(source):
        line, start = line + source.count("\n", start, gap.end()), gap.end()
        value, end = decoder.raw_decode(source, start)
        yield line, value


def _yaml_documents(source: str) -> Iterator[tuple[int, Value]]:
    """Built from the parser's events: left to YAML, "No" would be false and "12:30" would be 750."""
    events = yaml.parse(source, PARSER)
    anchors: dict[str, Value] = {}

    def inside(depth: int) -> list[Value]:
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        values = []
        while isinstance(event := next(events), yaml.NodeEvent):
            values.append(value_of(event, depth))
        return values

    def value_of(event: yaml.NodeEvent, depth: int) -> Value:
        value: Value
        line = _line(event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise InputError(f"Line {line}: put a text that begins with * within quotation marks.")
            return anchors[event.anchor]
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise InputError(f"Line {line}: YAML tags are not read. Put a text that begins with ! in quotation marks.")
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in YAML_NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = inside(depth + 1)
        else:
            value = _mapping(inside(depth + 1), line)
        if event.anchor:
            anchors[event.anchor] = value
        return value

    for event in events:
        if isinstance(event, yaml.NodeEvent) and (value := value_of(event, 0)) is not None:
            yield _line(event), value


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _mapping(keys_and_values: list[Value], line: int) -> Pairs:
    keys = [key if isinstance(key, str) else "" for key in keys_and_values[::2]]
    own = dict(zip(keys, keys_and_values[1::2], strict=True))
    items = [item for item in zip(keys, keys_and_values[1::2], strict=True) if item[0] != "<<"]
    merged = own.get("<<")
    return Pairs(
        [item for item in merged.items if item[0] not in own] + items if isinstance(merged, Pairs) else items, line
    )
