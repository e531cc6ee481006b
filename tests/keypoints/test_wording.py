import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.keypoints.wording import Term, read_key_point, read_terms


def reading(text):
    return " ".join(term.text for term in read_terms(text.split()))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She DOESN’T agree", "she doesn't agree"),
        ("Um, she, uh, agrees. Hmm.", "she, agrees."),
        ("thirty-five people", "35 people"),
        ("two hundred and fifty.", "250."),
        ("a thousand books", "1,000 books"),
        ("twelve thousand five hundred", "12500"),
        ("3 days", "three days"),
        ("It costs $30.", "it costs thirty dollars."),
        ("40% left", "forty percent left"),
    ],
)
def test_spellings_of_the_same_speech_read_alike(one, other):
    assert reading(one) == reading(other)


@pytest.mark.parametrize(
    "text", ["the other one", "two, three days", "one and two", "a hundredth", "at 8:30", "2.5 metres", "a one-off"]
)
def test_other_words_are_left_alone(text):
    assert reading(text) == text


def test_the_emergency_room_is_not_a_filler():
    assert reading("Er, she went to the ER.") == "she went to the er."


def test_a_term_remembers_the_words_that_it_stands_for():
    assert read_terms(["Um,", "twenty", "uh", "five", "days"]) == [Term("25", 1, 4), Term("days", 4, 5)]


def test_notes_and_sentences_read_alike():
    assert read_key_point("- Fees  will rise") == read_key_point("Fees will rise.") == "fees will rise."


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text(max_size=8) | st.sampled_from(["a", "and", "one", "forty", "hundred", "thousand", "um"])))
def test_terms_are_single_ordered_and_inside_the_answer(words):
    terms = read_terms(words)
    edges = [edge for term in terms for edge in (term.start, term.end)]
    assert edges == sorted(edges)
    assert all(term.text.strip() and term.start < term.end <= len(words) for term in terms)
