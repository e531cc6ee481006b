import json
import subprocess
import sys

import pytest

from scoring.errors import InputError
from scoring.keypoints.findings import Finding, Verdict
from scoring.keypoints.formats import (
    LabelledAnswer,
    LabelledPoint,
    finding_as_json,
    read_answers,
    read_unlabelled,
    write_answers,
)

POINT = {"text": "The café shuts.", "label": 1, "wrong": False, "spans": [[4, 19]]}
ROW = {"id": "a", "question": "Why?", "response": "So, the café closes. That’s all.", "key_points": [POINT]}


def saved(tmp_path, content):
    path = tmp_path / "answers.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_findings_are_printed_with_offsets_into_the_text_as_given():
    text = " One\ttwo \n\n thrée  four"
    printed = finding_as_json(Finding(Verdict.PARTIAL, 0.5, 0.75, ((0, 1), (2, 4))), text)
    assert [text[start:end] for start, end in printed.pop("spans")] == ["One", "thrée  four"]
    assert printed == {"verdict": "partial", "quality": 0.5, "confidence": 0.75}


def test_every_verdict_survives_a_file(tmp_path):
    points = [LabelledPoint.from_verdict("A point.", verdict, [(1, 3)]) for verdict in Verdict]
    answer = LabelledAnswer("a", "p", "Why?", "one two\u2028three four", (*points, LabelledPoint("Unmarked")), 3)
    write_answers(tmp_path / "out.jsonl", [answer])
    assert read_answers(tmp_path / "out.jsonl") == [answer]
    assert [point.verdict for point in points] == list(Verdict)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n\r\n", "\r"])
def test_files_read_the_same_however_they_were_saved(tmp_path, encoding, ending):
    line = json.dumps(ROW, ensure_ascii=False)
    first, second = read_answers(saved(tmp_path, f"{line}{ending}{line}".encode(encoding)))
    assert first == second
    assert first.response == ROW["response"]
    assert first.key_points == (LabelledPoint("The café shuts.", 1.0, False, ((1, 4),)),)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": None}, '"id"'),
        ({"response": 3}, '"response"'),
        ({"response": "a " * 20_000}, "longer than"),
        ({"key_points": []}, "1 to 20"),
        ({"key_points": [POINT] * 21}, "1 to 20"),
        ({"key_points": [POINT | {"text": " "}]}, "empty"),
        ({"key_points": [POINT | {"label": 2}]}, '"label"'),
        ({"key_points": [POINT | {"label": float("nan")}]}, '"label"'),
        ({"key_points": [POINT | {"wrong": True}]}, '"wrong"'),
        ({"key_points": [POINT | {"spans": [[5, 500]]}]}, '"spans"'),
        ({"key_points": [POINT | {"spans": [4, 19]}]}, '"spans"'),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_answers(saved(tmp_path, f"{json.dumps(ROW)}\n{json.dumps(ROW | change)}"))


@pytest.mark.parametrize("content", ["[1, 2]", '{"id": ', "id,response"])
def test_other_formats_are_refused(tmp_path, content):
    with pytest.raises(InputError, match="one JSON object"):
        read_answers(saved(tmp_path, content))


def test_detection_needs_no_labels(tmp_path):
    path = saved(tmp_path, json.dumps(ROW | {"key_points": [{"text": "One."}, "Two."]}))
    assert [point.text for point in read_answers(path, labelled=False)[0].key_points] == ["One.", "Two."]


def test_unlabelled_transcripts_are_plain_lines_or_json(tmp_path):
    assert read_unlabelled(saved(tmp_path, "one two\n\nthree\n")) == ["one two", "three"]
    assert read_unlabelled(saved(tmp_path, '{"text": "one two"}\n{"response": "three"}')) == ["one two", "three"]


def test_the_web_process_can_use_the_formats_without_torch():
    code = "import sys, scoring.keypoints.detector, scoring.keypoints.formats; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
