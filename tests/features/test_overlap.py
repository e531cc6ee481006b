import math
from dataclasses import astuple, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.features.overlap import overlap_features, source_shares
from scoring.features.words import content_words, count_words, words_of
from scoring.prompt import Prompt

PROMPT = Prompt("Why?", ("A point",), listening="The hill, the truck.", reading="The fee card", sample="hill fee fair")
ANSWER = "The the THE hill hill truck fee card card card fair banana"
texts = st.lists(st.sampled_from(["the", "hill", "Hill,", "fee", "card", "fair", "—"])).map(" ".join)


def test_all_seventeen_features_by_hand():
    length = math.sqrt(9 + 4 + 1 + 1 + 9 + 1 + 1)
    assert overlap_features(ANSWER, PROMPT) == pytest.approx(
        {
            "stimulus_cosine.listening": (3 * 2 + 2 + 1) / length / math.sqrt(6),
            "stimulus_cosine.reading": (3 + 1 + 3) / length / math.sqrt(3),
            "stimulus_cosine.sample": (2 + 1 + 1) / length / math.sqrt(3),
            "tokens_per_response.listening": 6 / 12,
            "tokens_per_response.reading": 7 / 12,
            "tokens_per_response.sample": 4 / 12,
            "types_per_response.listening": 3 / 7,
            "types_per_response.reading": 3 / 7,
            "types_per_response.sample": 3 / 7,
            "unique_tokens.L'RS": 1,
            "unique_tokens.L'RS'": 3,
            "unique_tokens.LR'S": 2,
            "unique_tokens.LR'S'": 1,
            "unique_types.L'RS": 1,
            "unique_types.L'RS'": 1,
            "unique_types.LR'S": 1,
            "unique_types.LR'S'": 1,
        }
    )


def test_an_absent_material_is_null_where_needed_and_excludes_nothing():
    features = overlap_features(ANSWER, replace(PROMPT, reading=" "))
    assert {name.split(".")[1] for name, value in features.items() if value is None} == {"reading", "L'RS", "L'RS'"}
    assert features["unique_tokens.LR'S'"] == 4


@settings(derandomize=True, max_examples=60, deadline=None)
@given(texts, texts, texts, texts)
def test_shares_stay_in_range_and_word_order_does_not_matter(answer, reading, listening, sample):
    prompt = Prompt("", (), reading, listening, sample)
    features = overlap_features(answer, prompt)
    assert len(features) == 17
    assert all(0 <= value <= 1 for name, value in features.items() if value and not name.startswith("unique"))
    assert overlap_features(" ".join(reversed(answer.split())), prompt) == pytest.approx(features)
    *shares, count = astuple(source_shares(answer, prompt))
    assert sum(shares) == pytest.approx(1 if count else 0)


def test_words_are_the_same_however_they_were_typed():
    assert words_of("“He’d” pay $1,000.50—twenty-six Cafe\u0301s’ ﬁne") == words_of(
        "he'd pay 1,000.50 twenty six cafés fine"
    )
    assert words_of("He'd pay 2.5. Yes,no") == ["he'd", "pay", "2.5", "yes", "no"]


def test_fillers_and_lone_marks_are_not_counted():
    assert count_words("Um, the well-known bike — uh... goes") == 4


@pytest.mark.parametrize(
    "forms",
    [
        "ride rides riding",
        "class classes",
        "carry carries carried",
        "stop stopped stopping",
        "bus buses",
        "use uses used",
    ],
)
def test_regular_forms_of_a_word_match(forms):
    assert len(set(content_words(forms))) == 1


def test_a_learner_is_not_credited_for_function_words():
    prompt = Prompt("", (), listening="The bikes end up at the hill.", reading="It is a fee for the bikes.")
    assert astuple(source_shares("It's the, um, bike at the hills, a fee, and it isn't for cats", prompt)) == (
        (0.25, 0.25, 0.25, 0.25, 4)
    )
