import io
import json
import os
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from django.core.management import call_command

from scoring.errors import InputError
from scoring.holistic.feature_sets import AUDIO, EVERY_FEATURE

FIXTURES = Path(__file__).parent / "fixtures"
PROMPT, ANSWER = FIXTURES / "bike-share.yaml", FIXTURES / "bike-share-answer.opus"

pytestmark = pytest.mark.django_db  # Where there is a database, `analyse` looks in it for the school's scoring model.


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.fixture
def silence(tmp_path):
    with wave.open(str(tmp_path / "silence.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(96_000))
    return tmp_path / "silence.wav"


@pytest.mark.models
def test_transcribe_prints_the_good_files_and_then_names_the_bad(silence):
    output = io.StringIO()
    with pytest.raises(InputError, match=r"bike-share\.yaml: The file is not a recording"):
        call_command("transcribe", ANSWER, PROMPT, silence, stdout=output)
    spoken, silent = map(json.loads, output.getvalue().splitlines())
    assert spoken["file"] == str(ANSWER)
    assert "wheelchair" in spoken["text"]
    assert spoken["text"] == " ".join(word["text"] for word in spoken["words"])
    assert spoken["words"][0].keys() == {"text", "start_s", "end_s"}
    assert silent == {"file": str(silence), "text": "", "words": []}


@pytest.mark.models
def test_analyse_marks_each_recording(silence):
    spoken, silent = run("analyse", "--prompt", PROMPT, ANSWER, silence)
    assert (spoken["status"], spoken["reason"], spoken["flags"]) == ("done", None, [])
    bikes, fee, *_, truck = spoken["key_points"]
    assert (bikes["verdict"], truck["verdict"]) == ("full", "missing")
    assert fee["verdict"] != "full"
    assert any("bicycles" in spoken["transcript"][start:end] for start, end in bikes["spans"])
    assert spoken["features"].keys() == set(EVERY_FEATURE)
    assert all(spoken["features"][name] is not None for name in AUDIO)
    assert spoken["features"]["stimulus_cosine.sample"] is None
    assert (silent["status"], silent["reason"], silent["transcript"]) == ("unscorable", "no_speech", "")


@pytest.mark.models
def test_spans_count_the_characters_of_a_typed_answer(tmp_path):
    text = "Well…   it’s about the café.\n\nShared bikes are coming to the campus."
    (tmp_path / "answer.txt").write_text(text, encoding="utf-16")
    [line] = run("analyse", "--prompt", PROMPT, "--text", tmp_path / "answer.txt")
    assert line["transcript"] == text
    assert any(text[start:end].endswith("to the campus.") for start, end in line["key_points"][0]["spans"])


@pytest.mark.parametrize("text", ["", "Bikes are very good.", "Um, uh, the — um — bikes, um."])
def test_under_five_words_is_unscorable_with_advice(tmp_path, text):
    (tmp_path / "answer.txt").write_text(text, encoding="utf-8")
    [line] = run("analyse", "--prompt", PROMPT, "--text", tmp_path / "answer.txt")
    assert (line["status"], line["reason"], line["key_points"]) == ("unscorable", "too_few_words", [])
    assert "whole sentences" in line["advice"]


@pytest.mark.parametrize("answers", [[], [ANSWER, "--text", PROMPT]])
def test_analyse_takes_recordings_or_text(answers):
    with pytest.raises(InputError, match="either"):
        run("analyse", "--prompt", PROMPT, *answers)


@pytest.mark.parametrize("command", [["transcribe"], ["analyse", "--prompt", PROMPT]])
def test_a_refusal_is_one_line_and_needs_no_model_or_database(command, tmp_path):
    result = subprocess.run(
        [sys.executable, Path(__file__).parents[1] / "manage.py", *command, PROMPT],
        env=os.environ | {"RECOUNT_DATA_DIR": str(tmp_path / "data"), "RECOUNT_MODELS_DIR": str(tmp_path / "models")},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout) == (1, "")
    [message] = result.stderr.splitlines()
    assert message.startswith(f"{PROMPT}: The file is not a recording")
    assert not list(tmp_path.iterdir())
