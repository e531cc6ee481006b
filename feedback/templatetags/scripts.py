from itertools import groupby

from django import template

from scoring.script import script_sentences

register = template.Library()


@register.filter
def turns(script: str) -> list[tuple[str, str]]:
    """A listening script as (speaker, words) pairs."""
    by_speaker = groupby(script_sentences(script), lambda sentence: sentence.speaker)
    return [(speaker, " ".join(script[s.start : s.end] for s in sentences)) for speaker, sentences in by_speaker]
