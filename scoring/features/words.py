"""What counts as a word when texts are compared."""

import re
import unicodedata

# Letters and digits, with apostrophes inside a word and separators inside a number: "don't", "1,000", "2.5".
WORD = re.compile(r"[^\W_]+(?:(?:'|(?<=\d)[.,](?=\d))[^\W_]+)*")
APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")

FILLERS = frozenset({"ah", "eh", "er", "erm", "hm", "hmm", "mm", "oh", "uh", "um"})

_FUNCTION_WORDS = """
a about above after again against all also although am among an and another any are around as at be because been
before being below between both but by can cannot could did do does doing down during each either even every few for
from had has have having he her here hers herself him himself his how however i if in into is it its itself just let
many may me might mine more most much must my myself neither no nor not now of off ok okay on once only onto or other
our ours ourselves out over own quite rather really same shall she should since so some such than that the their
theirs them themselves then there therefore these they this those though through to too under unless until up upon us
very was we well were what when where whether which while who whom whose why will with within without would yeah yes
yet you your yours yourself
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split()) | FILLERS

# Tried in order. They need not give real words, only the same string for "ride", "rides" and "riding".
ENDINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=..)i(?:es|ed)$", "y"),
        (r"(?<=..[^sui])s$", ""),
        (r"^(.*[aeiouy].*)(?:(?<!e)ed|ing)$", r"\1"),
        (r"(?<=..)e$", ""),
        (r"(?<=..)([a-z])\1$", r"\1"),
    )
)


def words_of(text: str) -> list[str]:
    """Lower-cased and without punctuation, the same however a word processor wrote the apostrophes and accents."""
    return WORD.findall(unicodedata.normalize("NFKC", text.translate(APOSTROPHES)).lower())


def count_words(text: str) -> int:
    """As a person would count: not "um", nor a dash on its own."""
    return sum(not FILLERS.issuperset(words_of(word)) for word in text.split())


def content_words(text: str) -> list[str]:
    """The words that carry meaning, without their regular endings."""
    bare = (word.partition("'")[0] for word in words_of(text) if not word.endswith("n't"))
    return [_without_ending(word) for word in bare if word not in FUNCTION_WORDS]


def _without_ending(word: str) -> str:
    for pattern, replacement in ENDINGS:
        word = pattern.sub(replacement, word)
    return word
