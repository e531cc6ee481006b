from itertools import pairwise

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.script import script_sentences
from scoring.speech import synthesis


def turns(script, **options):
    return [
        (sentence.speaker, script[sentence.start : sentence.end]) for sentence in script_sentences(script, **options)
    ]


@pytest.mark.parametrize("gap", [" ", "\n", "\r\n\r\n"])
def test_turns_are_found_inline_or_on_their_own_lines(gap):
    script = gap.join(["Zoë: Ask Dr. Lee. It is 2.5 km!", "Ms. Novak: He said “go.” Then we left.", "Zoë: At 9:30?"])
    assert turns(script) == [
        ("Zoë", "Ask Dr. Lee."),
        ("Zoë", "It is 2.5 km!"),
        ("Ms. Novak", "He said “go.”"),
        ("Ms. Novak", "Then we left."),
        ("Zoë", "At 9:30?"),
    ]


def test_a_new_line_needs_no_full_stop_before_a_name():
    assert turns("Man: Hello\nSpeaker 2: Hi, how\nare you") == [("Man", "Hello"), ("Speaker 2", "Hi, how\nare you")]


def test_a_colon_in_a_sentence_is_no_turn():
    assert turns("Hills matter. Remember: they are steep.") == [
        ("", "Hills matter."),
        ("", "Remember: they are steep."),
    ]
    assert turns("Zoe: Here is the thing: it is steep.") == [("Zoe", "Here is the thing: it is steep.")]
    assert turns("Good: it is cheap.", find_speakers=False) == [("", "Good: it is cheap.")]


@pytest.mark.parametrize("script", ["", " \n ", "...", "Zoe: "])
def test_a_script_without_words_is_refused(script):
    with pytest.raises(InputError, match="no words"):
        synthesis.speak(script)


@pytest.mark.models
@pytest.mark.skipif(not synthesis.is_available(), reason="Piper is an optional extra")
def test_speakers_have_their_own_voices_and_sentences_their_times():
    script = "Zoe: Are you going to ride one? Idris: Yes, I am going to ride one."
    speech = synthesis.speak(script)
    assert [script[s.start : s.end] for s in speech.sentences] == [
        "Are you going to ride one?",
        "Yes, I am going to ride one.",
    ]

    def between(start_s, end_s):
        return speech.samples[round(start_s * speech.sample_rate) : round(end_s * speech.sample_rate)]

    def pitch(sentence):
        sound = between(sentence.start_s, sentence.end_s)
        likeness = np.fft.irfft(np.abs(np.fft.rfft(sound)) ** 2)
        shortest, longest = speech.sample_rate // 350, speech.sample_rate // 70
        return speech.sample_rate / (shortest + likeness[shortest:longest].argmax())

    assert pitch(speech.sentences[0]) > 1.3 * pitch(speech.sentences[1])
    assert all(not between(a.end_s + 0.01, b.start_s - 0.01).any() for a, b in pairwise(speech.sentences))
