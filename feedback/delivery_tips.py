"""The one thing about their delivery that a learner could best work on."""

from django.utils.translation import gettext as _

from scoring.features.pace import measure_pace
from scoring.features.repeats import find_repeats
from scoring.speech.transcript import Transcript

SLOW_WORDS_PER_MINUTE = 90
FAST_WORDS_PER_MINUTE = 190
SHORTEST_SPEECH_S = 10
# For each minute of speech, and at least two in all.
MANY_LONG_PAUSES = 2
MANY_REPEATS = 3


def delivery_tip(transcript: Transcript) -> str | None:
    pace = measure_pace(transcript)
    if pace is None:
        return None
    minutes = pace.speaking_s / 60
    if pace.speaking_s < SHORTEST_SPEECH_S:
        return _("Try to speak for longer. Give each idea one or two full sentences.")
    if len(pace.long_pauses) >= max(2, MANY_LONG_PAUSES * minutes):
        return _("Before you speak, note one word for each idea. Then you will not need to stop and think.")
    if len(find_repeats([word.text for word in transcript.words])) >= max(2, MANY_REPEATS * minutes):
        return _("When you need a moment, take a short breath. You do not need to say the words again.")
    if pace.words_per_minute < SLOW_WORDS_PER_MINUTE:
        return _("Try to say words in small groups, not one by one. You will have time for more ideas.")
    if pace.words_per_minute > FAST_WORDS_PER_MINUTE:
        return _("Slow down a little, and stop for a moment after each idea.")
    return _("Your pace is easy to follow. Next, link your ideas with words like “because” and “however”.")
