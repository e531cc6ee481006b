import re
from collections import Counter
from collections.abc import Iterable

from anyascii import anyascii

MAX_STEM_LENGTH = 24


class UsernameMaker:
    """Makes user names that any keyboard can type: "José Muñoz" is jose.munoz, and his namesake jose.munoz2."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._tried: Counter[str] = Counter()

    def make(self, name: str) -> str:
        stem = _stem(name)
        while True:
            self._tried[stem] += 1
            username = stem if self._tried[stem] == 1 else f"{stem}{self._tried[stem]}"
            if username not in self._taken:
                self._taken.add(username)
                return username


def _stem(name: str) -> str:
    words = re.findall(r"[a-z0-9]+", re.sub(r"['`]", "", anyascii(name).lower()))
    if len(".".join(words)) > MAX_STEM_LENGTH:
        words = words[:1] + words[1:][-1:]
    return ".".join(words)[:MAX_STEM_LENGTH].rstrip(".") or "learner"
