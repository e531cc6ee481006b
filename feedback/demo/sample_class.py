"""A made-up class with a few weeks of work behind it. The answers are model-written; the detector marks them."""

import random
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from tqdm import tqdm

from feedback.actions import recordings
from feedback.actions.analyses import add_analysis
from feedback.actions.attempts import start_attempt
from feedback.actions.classes import create_class, join
from feedback.actions.disputing import dispute
from feedback.actions.phrases import save_phrase
from feedback.marking import mark
from feedback.models import Assignment, Attempt, Classroom, Prompt, User
from scoring.keypoints.findings import Detector, Verdict
from scoring.keypoints.formats import LabelledAnswer, read_answers
from scoring.pipeline import analyse
from scoring.speech import synthesis
from scoring.speech.encoding import playable_copy
from scoring.speech.transcript import Transcript, Word

ADMINISTRATOR, TEACHER, FIRST_LEARNER = UUID(int=1), UUID(int=2), UUID(int=3)
LEARNERS = 12  # The corpus has ten answers to a prompt, so two are missing from each assignment.
# One a week. The last is still open, and the first learner has yet to answer it.
PROMPTS = (
    "cake-order-problem",
    "sea-breeze",
    "testing-effect",
    "how-hail-forms",
    "desire-paths",
    "trayless-dining-hall",
)
SPOKEN_ANSWERS = 3
DISPUTES = 2
STAND_IN_WORD_S = 0.45  # A written answer has no word times, and reviews are anchored in them.
PHRASES = ("Well organised.", "Give the reason as well as the fact.", "Listen again for the example.")


def make_sample_class(detector: Detector) -> None:
    classroom, learners = _people()
    corpus = read_answers(settings.PAGES_DIR / "corpus" / "dev.jsonl")
    chance = random.Random(0)
    work = []
    for week, slug in enumerate(PROMPTS, 1):
        prompt = Prompt.objects.get(owner=None, slug=slug)
        assignment = _assign(classroom, prompt, week)
        answers = sorted((answer for answer in corpus if answer.prompt_id == slug), key=lambda each: each.holistic or 0)
        present = chance.sample(learners[1:] if week == len(PROMPTS) else learners, len(answers))
        # Each learner keeps roughly their place in the class, as real ones do. The first is a little above the middle.
        present.sort(key=lambda learner: (learners.index(learner) + LEARNERS * 2 // 3) % LEARNERS + chance.gauss(0, 1))
        work += [(assignment, prompt, learner, answer) for learner, answer in zip(present, answers, strict=True)]

    spoken = work[-2 * SPOKEN_ANSWERS :: 2] if synthesis.is_available() else []
    written = []
    for assignment, prompt, learner, answer in tqdm(work, "Marking the sample class", unit="answer", leave=False):
        attempt = start_attempt(learner, prompt, assignment)
        if (assignment, prompt, learner, answer) in spoken:
            _hand_in_spoken(attempt, answer)
        else:
            _mark_written(attempt, answer, detector)
            written.append((attempt, answer))
    _dispute_some([(attempt, answer) for attempt, answer in written if answer.prompt_id == PROMPTS[-1]])


def _people() -> tuple[Classroom, list[User]]:
    def person(name: str, **fields: object) -> User:
        user = User(username=name.replace(" ", "").lower(), name=name, **fields)
        user.set_unusable_password()
        user.save()
        return user

    person("Demo Administrator", id=ADMINISTRATOR, is_administrator=True)
    teacher = person("Demo Teacher", id=TEACHER, is_teacher=True)
    for text in PHRASES:
        save_phrase(teacher, text)
    classroom = create_class("Sample class", teacher)
    learners = [person("Learner 01", id=FIRST_LEARNER, created_by=classroom)]
    learners += [person(f"Learner {number:02}", created_by=classroom) for number in range(2, LEARNERS + 1)]
    for learner in learners:
        join(classroom, learner)
    return classroom, learners


def _assign(classroom: Classroom, prompt: Prompt, week: int) -> Assignment:
    opens_at = timezone.now() - timedelta(weeks=len(PROMPTS) - week, days=2)
    assignment = classroom.assignments.create(
        title=f"Week {week}: {prompt.title}", opens_at=opens_at, due_at=opens_at + timedelta(days=5)
    )
    assignment.assigned.create(prompt=prompt, number=1)
    return assignment


def _hand_in_spoken(attempt: Attempt, answer: LabelledAnswer) -> None:
    """The worker will hear and mark it, like any other."""
    speech = synthesis.speak_text(answer.response)
    recordings.upload(attempt, SimpleUploadedFile("answer", playable_copy(speech.samples, speech.sample_rate)))


def _mark_written(attempt: Attempt, answer: LabelledAnswer, detector: Detector) -> None:
    words = tuple(
        Word(text, round(index * STAND_IN_WORD_S, 2), round((index + 1) * STAND_IN_WORD_S, 2), 1.0)
        for index, text in enumerate(answer.words)
    )
    transcript = Transcript(words)
    result = analyse(attempt.version.for_scoring(), transcript, detector)
    assert attempt.assignment is not None
    attempt.created_at = attempt.stopped_at = attempt.assignment.opens_at + timedelta(days=1)
    attempt.state = Attempt.State.UNSCORABLE if result.unscorable else Attempt.State.DONE
    attempt.reason = result.unscorable or ""
    attempt.save()
    stored = attempt.transcripts.create(recogniser="none: a written answer", content=transcript.as_json())
    add_analysis(stored, attempt.version, result, detector.name)


def _dispute_some(written: Sequence[tuple[Attempt, LabelledAnswer]]) -> None:
    """Where the detector fell furthest below the corpus's label."""
    claims = [
        (attempt, answer, point, label)
        for attempt, labelled in written
        if (answer := mark(Attempt.objects.with_marks().get(id=attempt.id)))
        for point, label in zip(answer.points, labelled.key_points, strict=False)
        if label.spans and point.verdict != Verdict.FULL
    ]
    claims.sort(key=lambda claim: claim[2].verdict.credit - claim[3].label)
    for attempt, answer, point, label in claims[:DISPUTES]:
        dispute(attempt, answer, point, [index for span in label.spans or () for index in range(*span)])
