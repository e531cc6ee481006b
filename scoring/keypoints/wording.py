"""The form in which the network reads text, so that case, fillers and the spelling of numbers cannot sway it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

FILLER = re.compile(r"\W*(u+[hm]+|e+r+m*|e+h+|e+m{2,}|a+h+|h+m+|m{3,})\W*")
EDGES = re.compile(r"(\W*)(.*?)([.,;:!?)\"']*)", re.DOTALL)
QUOTES = str.maketrans("‘’“”", "''\"\"")
MAX_WORD_CHARACTERS = 60

SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
VALUES = {name: value for value, name in enumerate(SMALL)} | {name: 20 + 10 * i for i, name in enumerate(TENS)}
SCALES = {"hundred": 100, "thousand": 1000}
LONGEST_NUMBER_WORDS = 11
UNITS = {"$": "dollars", "£": "pounds", "€": "euros", "%": "percent"}


@dataclass(frozen=True)
class Term:
    """A word as the network reads it, and the half-open range of spoken words that it stands for."""

    text: str
    start: int
    end: int


def read_terms(words: Sequence[str]) -> list[Term]:
    plain = [(index, _plain(word)) for index, word in enumerate(words)]
    kept = [(index, word) for index, word in plain if word and not _is_filler(words[index])]
    terms, at = [], 0
    while at < len(kept):
        text, length = _next_term([word for _, word in kept[at : at + LONGEST_NUMBER_WORDS]])
        terms.append(Term(text, kept[at][0], kept[at + length - 1][0] + 1))
        at += length
    return terms


def read_key_point(text: str) -> str:
    sentence = " ".join(term.text for term in read_terms(text.split())).lstrip("-*•– ")
    return sentence.rstrip(".;, ") + "."


def _plain(word: str) -> str:
    word = unicodedata.normalize("NFKC", word[:MAX_WORD_CHARACTERS]).translate(QUOTES).lower()
    return "".join(character for character in word if character.isprintable() and not character.isspace())


def _is_filler(word: str) -> bool:
    return bool(FILLER.fullmatch(_plain(word))) and "ER" not in word  # The emergency room.


def _edges(word: str) -> tuple[str, ...]:
    match = EDGES.fullmatch(word)
    assert match
    return match.groups()


def _next_term(words: list[str]) -> tuple[str, int]:
    """The first term of `words` and how many of them it takes."""
    before, core, after = _edges(words[0])
    if digits := re.fullmatch(r"([0-9]{1,3}(?:,[0-9]{3})+|[1-9][0-9]*)(%?)", core):
        unit = UNITS.get(before) or UNITS.get(digits[2])
        number = _written(int(digits[1].replace(",", "")))
        return (f"{number} {unit}{after}" if unit else f"{before}{number}{after}"), 1
    if core.split("-")[0] in VALUES or core == "a":
        for length in range(len(words), 0, -1):
            before, core, after = _edges(" ".join(words[:length]))
            if (value := _value(core.replace("-", " ").split())) is not None:
                return f"{before}{_written(value)}{after}", length
    return words[0], 1


def _written(value: int) -> str:
    # As in edited prose, which also leaves the "one" of "the other one" alone.
    return SMALL[value] if value <= 10 else str(value)


def _value(names: list[str]) -> int | None:
    """The number that all of `names` spell together, if they do."""
    for scale in ("thousand", "hundred"):
        if scale in names:
            at = names.index(scale)
            head, tail = names[:at], names[at + 1 :]
            many = 1 if head == ["a"] else _value(head)
            rest = _value(tail[1:] if tail[0] == "and" else tail) if tail else 0
            return None if not many or rest is None or rest >= SCALES[scale] else many * SCALES[scale] + rest
    match names:
        case [name]:
            return VALUES.get(name)
        case [tens, ones] if tens in TENS and ones in SMALL[1:10]:
            return VALUES[tens] + VALUES[ones]
    return None
