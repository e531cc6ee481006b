"""Words that a recogniser might write in place of the word that a learner said."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from scoring.keypoints.wording import VALUES

SPELLINGS = (("ph", "f"), ("th", "s"), ("[sc]h|tio", "j"), ("c(?=[eiy])", "s"), ("ck|q", "k"), ("gh", ""), ("x", "ks"))
# Consonants that accents merge share a letter.
MERGED = str.maketrans("pdgczvwrm", "btkksffln")
# Losing one of these changes what was said, however well a teacher listens.
KEPT = {"never", "cannot", "nothing", "nobody", "none", "without", "more", "less", "before", "after", *VALUES}
MIN_LETTERS = 4
CHOICES = 4


class SoundAlikes:
    def __init__(self, texts: Iterable[str]) -> None:
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for word in sorted({word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower())} - KEPT):
            self._by_sound[_sound(word)].append(word)

    def mishear(self, word: str, dice: random.Random) -> str:
        """One or two words that sound like `word`, with its punctuation; or `word` if there are none."""
        said = word.lower().rstrip(".,?!")
        if len(said) < MIN_LETTERS or not said.isalpha() or said in KEPT:
            return word
        heard = self._like(said, dice)
        if heard == said and len(said) >= 2 * MIN_LETTERS - 1:
            cut = dice.randint(3, len(said) - 3)
            heard = f"{self._like(said[:cut], dice)} {self._like(said[cut:], dice)}"
        return heard + word[len(said) :]

    def _like(self, said: str, dice: random.Random) -> str:
        alike = [word for word in self._by_sound.get(_sound(said), ()) if word != said]
        close = [word for word in alike if Levenshtein.normalized_distance(said, word) <= 0.5]
        return dice.choice(sorted(close, key=lambda word: Levenshtein.distance(said, word))[:CHOICES] or [said])


def _sound(word: str) -> str:
    for spelling, sound in SPELLINGS:
        word = re.sub(spelling, sound, word)
    consonants = re.sub("[aeiouyh]", "", word).translate(MERGED)
    return re.sub(r"(.)\1+", r"\1", consonants).removesuffix("s")
