"""The flags that an answer's words alone can raise."""

from collections.abc import Sequence

from scoring.features.words import FUNCTION_WORDS, content_words, words_of
from scoring.keypoints.findings import Finding, Verdict
from scoring.prompt import Prompt

FEWEST_CONTENT_WORDS = 8  # Less is a short answer, and says little about its topic or language.
ON_TOPIC_SHARE = 0.33
ON_TOPIC_SHARE_WITH_A_FINDING = 0.15
ENGLISH_SHARE = 0.25


def is_off_topic(text: str, prompt: Prompt, findings: Sequence[Finding]) -> bool:
    """Both must agree: a paraphrase can share few words, and a weak answer can miss every point."""
    own = set(content_words(text))
    verdicts = {finding.verdict for finding in findings}
    if len(own) < FEWEST_CONTENT_WORDS or Verdict.FULL in verdicts:
        return False
    needed = ON_TOPIC_SHARE if verdicts == {Verdict.MISSING} else ON_TOPIC_SHARE_WITH_A_FINDING
    return len(own & set(content_words(_materials(prompt)))) < needed * len(own)


def is_in_another_language(text: str, prompt: Prompt) -> bool:
    """English on any subject is about half function words, and English without them is made of the prompt's words."""
    words, english = words_of(text), FUNCTION_WORDS.union(words_of(_materials(prompt)))
    if len(set(content_words(text))) < FEWEST_CONTENT_WORDS:
        return False
    return sum(word.partition("'")[0] in english for word in words) < ENGLISH_SHARE * len(words)


def _materials(prompt: Prompt) -> str:
    return " ".join([prompt.question, prompt.reading, prompt.listening, prompt.sample, *prompt.key_points])
