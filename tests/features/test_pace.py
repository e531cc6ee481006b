from scoring.features.pace import Pace, measure_pace
from scoring.speech.transcript import Transcript, Word


def test_pace_comes_from_the_voice_and_not_from_word_times():
    words = tuple(Word(text, 0.0, 30.0, 1.0) for text in ("Um,", "the", "bikes", "are", "good", "now."))
    transcript = Transcript(words, 30.0, speech=((5.0, 7.0), (7.5, 9.0), (12.0, 15.0)))
    assert measure_pace(transcript) == Pace(words_per_minute=30.0, speaking_s=10.0, long_pauses=((9.0, 12.0),))


def test_typed_text_has_no_pace():
    assert measure_pace(Transcript.from_text("The bikes are good now.")) is None
