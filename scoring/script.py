"""A listening script as sentences and who says them. A turn begins with a name and a colon."""

import re
from dataclasses import dataclass
from itertools import pairwise

TITLES = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St")
_NOT_AFTER_TITLE = "".join(rf"(?<!\b{title}\.)" for title in TITLES)
_NAME = rf"(?:(?:{'|'.join(TITLES)})\.? )?[^\W\d_a-z][\w'’-]*(?: (?:[^\W_a-z][\w'’-]*)){{0,2}}"
LABEL = re.compile(rf"({_NAME}):(?!\d)\s*")
# White space after a full stop, unless that ends a title or an initial or a small letter follows; or a blank line;
# or a new line that begins with a name.
SENTENCE_BREAK = re.compile(
    rf"(?:(?<=[.?!…]){_NOT_AFTER_TITLE}(?<!\b[A-HJ-Z]\.)|(?<=[.?!…][\"'”’)]))\s+(?![\sa-z])"
    rf"|\n\s*\n\s*|\n[ \t]*(?={_NAME}:)"
)


@dataclass(frozen=True)
class ScriptSentence:
    speaker: str  # Empty in a talk by one unnamed person.
    start: int  # Half-open character offsets into the script, without the speaker's name.
    end: int


def script_sentences(script: str, *, find_speakers: bool = True) -> list[ScriptSentence]:
    bounds = [0, *(offset for gap in SENTENCE_BREAK.finditer(script) for offset in gap.span()), len(script)]
    spans = [_trimmed(script, start, end) for start, end in list(pairwise(bounds))[::2]]
    labels = [LABEL.match(script, start, end) for start, end in spans]
    # "Remember: the hill is steep" in a lecture is no turn, so a script has speakers only if it begins with one,
    # or names one twice.
    names = [label[1] for label in labels if label]
    has_speakers = find_speakers and (bool(labels[0]) or len(set(names)) < len(names))
    sentences, speaker = [], ""
    for (start, end), label in zip(spans, labels, strict=True):
        if label and has_speakers:
            speaker, start = label[1], label.end()
        if any(character.isalnum() for character in script[start:end]):
            sentences.append(ScriptSentence(speaker, start, end))
    return sentences


def _trimmed(script: str, start: int, end: int) -> tuple[int, int]:
    text = script[start:end]
    return end - len(text.lstrip()), start + len(text.rstrip())
