from scoring.speech.transcript import Word
from scoring.speech.whisper_output import Guess, timed_words


def test_real_repeats_are_kept():
    tokens = (1, 2, 1, 2, 1, 2, 1, 2)
    assert Guess(tokens, -0.2, 0.0, duration_s=4).heard_tokens == tokens


def test_a_loop_is_cut_off():
    assert Guess((7, 8, *(1, 2, 3) * 30), -0.2, 0.0, duration_s=4).heard_tokens == (7, 8, 1, 2, 3, 1, 2, 3)


def test_unsure_words_over_no_speech_are_dropped_and_a_strong_accent_is_not():
    assert Guess((1, 2), -1.5, 0.9, duration_s=4).heard_tokens == ()
    assert Guess((1, 2), -1.5, 0.1, duration_s=4).heard_tokens == (1, 2)


def test_tokens_join_into_words_with_their_punctuation():
    pieces = [" Don", "'t", " ♪", " pay", " $", "30", "."]
    words = timed_words(range(7), range(8), [1, 0.5, 1, 1, 1, 1, 1], lambda ids: "".join(pieces[i] for i in ids))
    assert words == [Word("Don't", 0, 2, 0.75), Word("pay", 3, 4, 1), Word("$30.", 4, 7, 1)]
