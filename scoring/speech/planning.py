"""Which part of a recording to transcribe now.

Whisper makes about a quarter more errors on 6 s stretches than on 20 s ones, but only a short tail can be heard quickly
at the end. So each few seconds of speech are drafted, and the drafts are later replaced by hearing them as one stretch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.stretches import MARGIN_S, Stretch, cut_into_stretches, quietest_moment_s, total_s
from scoring.speech.transcript import Interval, Transcript
from scoring.speech.voice_activity import FRAME_S, SHORTEST_PAUSE_S, WARM_UP_S, find_speech

# A minute is settled twice, the second time well before its end, so that Stop seldom waits behind it.
SETTLE_AFTER_S = 22.0
CROWDED_SETTLE_AFTER_S = 10.0
# A stretch is finished by a pause that follows enough speech: (speech_s, pause_s).
FINISHING_PAUSES = ((4.0, 0.4), (7.0, SHORTEST_PAUSE_S))
PERHAPS_ENDED_S = 1.5  # After this much silence anything is worth hearing, as Stop may come next.
LONGEST_WAIT_FOR_A_PAUSE_S = 12.0
UNCERTAIN_END_S = 0.3  # A word may be beginning here that cannot be told from silence yet.
FRAGMENT_S = 1.2  # Less speech than this is misheard alone, so the draft before it is heard again with it.


class Load(Enum):
    LIGHT = auto()  # There is time for drafts.
    BUSY = auto()  # It is better to hear everyone once.
    CROWDED = auto()  # The machine will fall behind, so it starts early. Stretches lengthen as it does.


@dataclass(frozen=True)
class Plan:
    transcript: Transcript  # The result, but for the words of the stretches.
    stretches: Sequence[Stretch] = ()


def needed_from_s(earlier: Transcript) -> float:
    """No plan looks at the audio before this."""
    return _unsettled_from_s(earlier) - WARM_UP_S - FRAME_S


def plan_to_end(samples: Samples, earlier: Transcript) -> Plan:
    speech = find_speech(samples, earlier.heard_until_s)
    drafts_from_s = _with_draft_of(speech, earlier)
    from_s = drafts_from_s[-1] if speech else earlier.heard_until_s
    return _plan(samples, earlier, speech, (from_s, len(samples) / SAMPLE_RATE), drafts_from_s=())


def plan_ahead(samples: Samples, earlier: Transcript, load: Load) -> Plan:
    drafting = load is Load.LIGHT
    settle_after_s = CROWDED_SETTLE_AFTER_S if load is Load.CROWDED else SETTLE_AFTER_S
    duration_s = len(samples) / SAMPLE_RATE
    unsettled_from_s = _unsettled_from_s(earlier)
    if not drafting and duration_s - unsettled_from_s < settle_after_s:
        return Plan(earlier)
    speech = find_speech(samples, earlier.heard_until_s)
    if not speech:
        silent_until_s = round(duration_s - UNCERTAIN_END_S - MARGIN_S, 3)
        return Plan(replace(earlier, heard_until_s=max(earlier.heard_until_s, silent_until_s)))
    until_s = _finished_until_s(samples, speech)
    if until_s is None:
        return Plan(earlier)
    speech = [(start_s, min(end_s, until_s)) for start_s, end_s in speech if start_s < until_s]
    if until_s - unsettled_from_s >= settle_after_s:
        return _plan(samples, earlier, speech, (unsettled_from_s, until_s), drafts_from_s=())
    if not drafting:
        return Plan(earlier)
    drafts_from_s = _with_draft_of(speech, earlier)
    return _plan(samples, earlier, speech, (drafts_from_s[-1], until_s), drafts_from_s)


def _unsettled_from_s(earlier: Transcript) -> float:
    return earlier.drafts_from_s[0] if earlier.drafts_from_s else earlier.heard_until_s


def _with_draft_of(speech: Sequence[Interval], earlier: Transcript) -> tuple[float, ...]:
    if earlier.drafts_from_s and total_s(speech) < FRAGMENT_S:
        return earlier.drafts_from_s
    return (*earlier.drafts_from_s, earlier.heard_until_s)


def _plan(
    samples: Samples,
    earlier: Transcript,
    new_speech: Sequence[Interval],
    to_hear: Interval,
    drafts_from_s: tuple[float, ...],
) -> Plan:
    from_s, until_s = to_hear[0], max(earlier.heard_until_s, round(to_hear[1], 3))
    speech = (*earlier.speech, *new_speech)
    kept = tuple(word for word in earlier.words if word.start_s < from_s)
    stretches = cut_into_stretches(samples, [voice for voice in speech if voice[0] >= from_s], from_s, until_s)
    return Plan(
        replace(earlier, words=kept, heard_until_s=until_s, speech=speech, drafts_from_s=drafts_from_s), stretches
    )


def _finished_until_s(samples: Samples, speech: Sequence[Interval]) -> float | None:
    """The latest moment up to which it is safe, and worth the work, to transcribe."""
    last_start_s, last_end_s = speech[-1]
    silence_s = len(samples) / SAMPLE_RATE - last_end_s
    if silence_s >= PERHAPS_ENDED_S:
        return last_end_s + MARGIN_S
    if last_end_s - last_start_s > LONGEST_WAIT_FOR_A_PAUSE_S:
        return quietest_moment_s(samples, last_end_s - LONGEST_WAIT_FOR_A_PAUSE_S / 3, last_end_s - UNCERTAIN_END_S)
    next_start_s = last_end_s + silence_s if silence_s >= UNCERTAIN_END_S else last_end_s
    spoken_s = total_s(speech)
    for start_s, end_s in reversed(speech):
        pause_s = next_start_s - end_s
        if any(spoken_s >= enough_s and pause_s >= long_enough_s for enough_s, long_enough_s in FINISHING_PAUSES):
            return round(end_s + min(MARGIN_S, pause_s / 2), 3)
        next_start_s, spoken_s = start_s, spoken_s - (end_s - start_s)
    return None
