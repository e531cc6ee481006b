"""All that an author says about a prompt. The editor, an import and the bank each make one of these."""

import re
from dataclasses import dataclass, field
from string import ascii_lowercase
from textwrap import shorten
from uuid import UUID

from scoring.prompt import Prompt
from scoring.prompt_sets.media import Media
from scoring.tables.cells import tidy

LONGEST = {  # In characters.
    "id": 200,
    "title": 200,
    "kind": 100,
    "level": 20,
    "tags": 500,
    "question": 2000,
    "reading": 20_000,
    "listening": 20_000,
    "sample": 10_000,
    "picture_description": 2000,
    "key_point": 500,
    "hint": 500,
    "source": 2000,
}
MIN_WEIGHT, MAX_WEIGHT = 0.1, 100
TITLE_FROM_QUESTION = 60

NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
OTHER_LINE_BREAKS = re.compile("[\x0b\x0c\x85\u2028\u2029]")
# Not the start of "3.5 million", "2 - 3 hours" or "-5 degrees". Word's own bullets are in the private use area.
BULLET = re.compile(
    r"[•◦▪▫‣⁃·●○■□➢➤►✓✔\uf0a7\uf0b7①-⑳] ?|[-*–—](?: |(?=[^\W\d]))|[(\[]\d{1,2}[)\]] ?"
    r"|#?\d{1,2}(?:\.?\) ?|\. |\.(?=[^\W\d]))"
    r"|\d{1,2}(?::| [-–—]) (?!\d)|\(?(?:ii|iii|iv|vi|vii|viii|ix)[.)] "
)


@dataclass(frozen=True)
class Point:
    text: str
    weight: float = 1.0
    hint: str = ""
    source: str = ""  # The passage that it comes from, where the author has chosen one.
    identity: UUID | None = field(default=None, compare=False)  # Of the stored key point that this carries on.


@dataclass(frozen=True)
class PromptContent:
    id: str
    title: str
    question: str
    key_points: tuple[Point, ...]
    reading: str = ""
    listening: str = ""
    sample: str = ""
    audio: Media | None = None
    picture: Media | None = None
    picture_description: str = ""
    prepare_s: int = 30
    speak_s: int = 60
    kind: str = ""
    level: str = ""
    tags: tuple[str, ...] = ()
    status: str = "published"
    shared: bool = False

    def for_scoring(self) -> Prompt:
        points = tuple(point.text for point in self.key_points)
        return Prompt(self.question, points, self.reading, self.listening, self.sample)


def clean_text(text: str) -> str:
    """The same characters whichever program or keyboard they came through."""
    return tidy(OTHER_LINE_BREAKS.sub("\n", NOT_TEXT.sub("", text)).replace("\N{NO-BREAK SPACE}", " "))


def clean_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def clean_point(text: str, index: int) -> str:
    """Without its number or bullet. A letter counts only in its place in the list, unlike that of "E. coli"."""
    text = clean_line(text) + " "
    letter = ascii_lowercase[index % len(ascii_lowercase)]
    roman = {0: "i", 4: "v", 9: "x"}.get(index, letter)
    text = re.sub(rf"^\(?(?:[{letter}{roman}][.)]|{letter.upper()}(?:\)|\.(?= [^a-z]))) ", "", text)
    start = 0
    while bullet := BULLET.match(text, start):
        start = bullet.end()
    return text[start:].strip()


def split_tags(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean_line, re.split(r"[,;\n]", text)))))


def title_from(question: str) -> str:
    title = shorten(question, TITLE_FROM_QUESTION, placeholder="…")
    return clean_line(question)[:TITLE_FROM_QUESTION].strip() if title == "…" else title
