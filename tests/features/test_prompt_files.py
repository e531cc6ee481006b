import json
from dataclasses import asdict

import pytest

from scoring.errors import InputError
from scoring.prompt import Prompt
from scoring.prompt_files import read_prompt

PROMPT = Prompt(
    question="Why does the café’s owner dislike the plan?",
    key_points=("Good: he’d stop being late", "No", "12:30"),
    listening="Zoë: Will you ride?\nIdris: It costs €30 – too much.",
)
YAML = """\
id: bikes
Question: Why does the café’s owner dislike the plan?
reading:
listening: |
  Zoë: Will you ride?
  Idris: It costs €30 – too much.
key points:
  - Good: he’d stop being late
  - No
  - 12:30
  -
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="prompt.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_prompt(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_prompt_reads_as_its_writer_meant_however_it_was_saved(read, encoding, newline):
    as_json = json.dumps(asdict(PROMPT), ensure_ascii=False, indent="\t")
    for name, source in (("prompt.yaml", YAML), ("prompt.json", as_json), ("prompt.txt", as_json)):
        assert read(source.replace("\n", newline).encode(encoding), name) == PROMPT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("- question: Why?", "must hold one prompt"),
        ("question: Why?", '"key_points" must be given'),
        ("key_points: []", "1 to 20 key points"),
        (f"key_points: {list(range(21))}", "this has 21"),
        ("key_points: [[a, b]]", "each key point must be text"),
        ("key_points: [a]\nlistenning: Hello", 'write "listening"'),
        ("key_points: [a]\nreading: One\nreading: Two", "given twice"),
        ("key_points: [a]\nlistening: Zoe: Hello", "Line 2: this is not valid YAML"),
        (b"PK\x03\x04" + bytes(range(256)), "not plain text"),
    ],
)
def test_a_bad_prompt_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_prompt_pasted_from_a_page_reads_the_same(read):
    assert read("```yaml\n" + YAML.replace(" ", "\N{NO-BREAK SPACE}") + "```\n") == PROMPT


def test_two_prompts_in_one_file_are_refused(read):
    with pytest.raises(InputError, match=r"line 2.*second prompt"):
        read('{"key_points": ["a"]}\n{"key_points": ["b"]}\n', "prompts.jsonl")
