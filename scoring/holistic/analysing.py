"""From the rows of a ratings file to answers with features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from scoring.both_stages import BothStages
from scoring.errors import InputError
from scoring.features.content_models import bag_of, fingerprint
from scoring.holistic.rating_files import Rating, folded, raise_problems
from scoring.holistic.ratings import RatedAnswer
from scoring.model_store import ModelSettings
from scoring.pipeline import Analysis
from scoring.prompt import Prompt
from scoring.speech.decoding import check, decode
from scoring.speech.files import transcribe_files
from scoring.speech.transcript import Transcript


@dataclass(frozen=True)
class NamedPrompt:
    id: str
    title: str
    prompt: Prompt


@dataclass(frozen=True)
class Analysed:
    answers: list[RatedAnswer]
    left_out: dict[int, str]  # Why, by row. Such answers never get a score, so the model must not learn from them.


def prompts_of(ratings: Sequence[Rating], known: Sequence[NamedPrompt]) -> dict[str, Prompt]:
    """By the file's name for each. Every row is checked here, before anything slow begins."""
    found, problems = {}, []
    for name, row in {rating.prompt: rating.row for rating in reversed(ratings)}.items():
        by_id = {each.prompt for each in known if folded(each.id) == folded(name)}
        matches = by_id or {each.prompt for each in known if not name or folded(each.title) == folded(name)}
        if len(matches) == 1:
            found[name] = matches.pop()
        elif not name:
            problems.append(f"Row {row}: The prompt is missing. Give its id or title in a column called “prompt”.")
        else:
            trouble = "Several prompts are" if matches else "No prompt is"
            problems.append(f"Row {row}: {trouble} called “{name}”. Use its id, or give a file with --prompts.")
    for rating in ratings:
        try:
            if rating.recording:
                check(rating.recording)
        except InputError as error:
            problems.append(f"Row {rating.row}: {rating.recording}: {error}")
    raise_problems(problems)
    return found


def analyse_ratings(ratings: Sequence[Rating], prompts: Mapping[str, Prompt], settings: ModelSettings) -> Analysed:
    answers, left_out = [], {}
    analyses = tqdm(_analyses(ratings, prompts, settings), "Analysing", len(ratings), unit="answer")
    for rating, analysis in zip(ratings, analyses, strict=True):
        if reason := analysis.unscorable or ", ".join(analysis.flags):
            left_out[rating.row] = str(reason)
            continue
        prompt, words = fingerprint(prompts[rating.prompt]), bag_of(analysis.transcript.text)
        answers.append(
            RatedAnswer(
                rating.speaker, prompt, words, analysis.features, rating.score, rating.second_score, rating.groups
            )
        )
    return Analysed(answers, left_out)


def _analyses(ratings: Sequence[Rating], prompts: Mapping[str, Prompt], settings: ModelSettings) -> Iterator[Analysis]:
    stages = BothStages(settings)
    heard = transcribe_files([str(rating.recording) for rating in ratings if rating.recording], settings)
    for rating in ratings:
        if rating.recording:
            name, transcript = next(heard)
            if name != str(rating.recording):  # It skips a file that turns out to be damaged.
                raise InputError(f"Row {rating.row}: {rating.recording} cannot be read to its end.")
            yield stages.analyse(prompts[rating.prompt], transcript, decode(rating.recording))
        else:
            yield stages.analyse(prompts[rating.prompt], Transcript.from_text(rating.transcript), None)
