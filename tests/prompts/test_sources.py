import pytest

from scoring.prompt import Prompt
from scoring.prompt_checks import Concern, Flaw, check_prompt
from scoring.script_times import align, stretch_of
from scoring.source_links import find_passages, find_quotation
from scoring.speech import narration, synthesis
from scoring.speech.decoding import SAMPLE_RATE, decode
from tests.support.doubles import QuotingDetector, timed
from tests.support.programs import unavailable

SCRIPT = "Zoe: Will you ride? Idris: My friend uses a wheelchair. She must still pay. Zoe: They will need a truck."
PROMPT = Prompt(
    question="Why?",
    key_points=("Costs $30", "Friend in a wheelchair must still pay", "Trucks needed", "Penguins"),
    reading="Bicycles arrive in April. The charge is thirty dollars.",
    listening=SCRIPT,
)


def quoted(passage):
    return passage and getattr(PROMPT, passage.material)[passage.start : passage.end]


def test_each_point_is_linked_to_its_sentences_or_to_nothing():
    assert list(map(quoted, find_passages(PROMPT))) == [
        "The charge is thirty dollars.",
        "My friend uses a wheelchair. She must still pay.",
        "They will need a truck.",
        None,
    ]


def test_a_quotation_is_found_however_it_is_typed():
    assert quoted(find_quotation(PROMPT, "“a Wheelchair,  she must”")) == "a wheelchair. She must"
    assert find_quotation(PROMPT, "heel") is None


def test_a_script_is_timed_despite_misheard_and_unspoken_words():
    timings = align(SCRIPT, timed("Welcome. Will you ride? Mai friend uses a wheelchair. They will need a track."))
    times = {SCRIPT[timing.start : timing.end]: (timing.start_s, timing.end_s) for timing in timings}
    assert times == {
        "Will you ride?": (0.4, 1.6),
        "My friend uses a wheelchair.": (1.6, 3.6),
        "They will need a truck.": (3.6, 5.6),
    }
    assert stretch_of(timings, SCRIPT.index("friend"), SCRIPT.index("need")) == (1.6, 5.6)


def test_the_check_reports_each_kind_of_flaw():
    prompt = Prompt(
        question="Explain why bees carry pollen.",
        key_points=("bees carry pollen", "hives cost money", "honey keeps", "wasps sting", "Wasps sting."),
        reading="bees carry pollen, not honey keeps",
        listening="wasps sting",
        sample="bees carry pollen, hives cost little, wasps sting",
    )
    assert check_prompt(prompt, QuotingDetector()) == [
        Concern(1, Flaw.GIVEN_AWAY),
        Concern(2, Flaw.PARTLY_IN_SAMPLE),
        Concern(2, Flaw.NOT_IN_SOURCES),
        Concern(3, Flaw.NOT_IN_SAMPLE),
        Concern(3, Flaw.AGAINST_SOURCES),
        Concern(5, Flaw.REPEATS, 4),
    ]


def test_an_opinion_task_is_not_blamed_for_having_no_sources():
    assert check_prompt(Prompt("What do you think?", ("gives an opinion",)), QuotingDetector()) == []


@pytest.mark.models
def test_a_script_is_spoken_once_and_then_comes_from_the_cache(tmp_path, monkeypatch):
    if not synthesis.is_available():
        unavailable("Piper is not installed")
    monkeypatch.setattr(narration, "models_dir", lambda: tmp_path)
    first = narration.narrate("Bees fly. Wasps sting.")
    assert len(decode(first.audio)) / SAMPLE_RATE == pytest.approx(first.duration_s, abs=0.2)
    assert [timing[:2] for timing in first.timings] == [(0, 9), (10, 22)]
    monkeypatch.delattr(synthesis, "speak")
    assert narration.narrate("Bees fly. Wasps sting.") == first
