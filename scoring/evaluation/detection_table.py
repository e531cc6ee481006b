"""Table 1 of Wang and Hamill: span F1 and r for each system, on transcripts and on recogniser hypotheses."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.evaluation.key_points import Agreement, agreement, as_findings, judge
from scoring.keypoints.findings import Detector
from scoring.keypoints.formats import LabelledAnswer
from scoring.keypoints.mapping import map_labels

DETAILS = {
    "credit_accuracy": "rightly credited or not",
    "false_credit": "false credit",
    "accuracy": "right verdict",
    "confident_accuracy": "right verdict on the most confident 80%",
    "calibration_error": "calibration error",
}


@dataclass(frozen=True)
class Row:
    system: str
    transcripts: Agreement
    hypotheses: Agreement | None


@dataclass(frozen=True)
class Recognition:
    """The labels as they lie on the hypotheses, and what it cost to put them there."""

    answers: Sequence[LabelledAnswer]
    word_error_percent: float
    credited_points: int
    lost_points: int

    @classmethod
    def of(cls, answers: Sequence[LabelledAnswer], hypotheses: Sequence[str]) -> Recognition:
        mapped = [map_labels(answer, hypothesis) for answer, hypothesis in zip(answers, hypotheses, strict=True)]
        errors, words = sum(each.word_errors for each in mapped), sum(each.reference_words for each in mapped)
        return cls(
            answers=[each.answer for each in mapped],
            word_error_percent=round(100 * errors / max(1, words), 1),
            credited_points=sum(point.verdict.credit > 0 for answer in answers for point in answer.key_points),
            lost_points=sum(each.lost_points for each in mapped),
        )


def detector_row(detector: Detector, answers: Sequence[LabelledAnswer], recognition: Recognition | None) -> Row:
    return Row(detector.name, judge(detector, answers), judge(detector, recognition.answers) if recognition else None)


def second_labels(answers: Sequence[LabelledAnswer], others: Sequence[LabelledAnswer]) -> dict[int, LabelledAnswer]:
    """The other labelling of each answer that has one, by the answer's position."""
    by_id = {other.id: other for other in others}
    seconds = {index: by_id[answer.id] for index, answer in enumerate(answers) if answer.id in by_id}
    if not seconds:
        raise InputError("The two sets of labels have no answer id in common.")
    for index, second in seconds.items():
        first = answers[index]
        if first.words != second.words or [p.text for p in first.key_points] != [p.text for p in second.key_points]:
            raise InputError(f"The two sets of labels give answer {first.id} different words or key points.")
    return seconds


def agreement_row(
    answers: Sequence[LabelledAnswer], seconds: dict[int, LabelledAnswer], recognition: Recognition | None
) -> Row:
    on_transcripts = agreement([answers[index] for index in seconds], [as_findings(s) for s in seconds.values()])
    if recognition is None:
        return Row("Agreement", on_transcripts, None)
    firsts = [recognition.answers[index] for index in seconds]
    mapped = [map_labels(s, first.response).answer for first, s in zip(firsts, seconds.values(), strict=True)]
    return Row("Agreement", on_transcripts, agreement(firsts, [as_findings(second) for second in mapped]))


def as_text(rows: Sequence[Row], recognition: Recognition | None) -> str:
    width = max(len(row.system) for row in rows)
    lines = [f"{'':{width}}  {'Transcripts':>15}  {'ASR hypotheses':>15}", " " * width + "   F1 (%)       r" * 2]
    lines += [f"{row.system:{width}}  {_cells(row.transcripts)}  {_cells(row.hypotheses)}" for row in rows]
    if recognition:
        lines += [
            "",
            f"Word errors: {recognition.word_error_percent}%. "
            f"Credited points lost in mapping: {recognition.lost_points} of {recognition.credited_points}.",
        ]
    return "\n".join(lines)


def details_as_text(row: Row) -> str:
    lines = [row.system]
    for column, found in (("transcripts", row.transcripts), ("hypotheses", row.hypotheses)):
        if found:
            known = [f"{name} {value}%" for key, name in DETAILS.items() if (value := getattr(found, key)) is not None]
            lines.append(f"  On {column} ({found.pairs} points): {'; '.join(known)}.")
    return "\n".join(lines)


def _cells(found: Agreement | None) -> str:
    f1 = "-" if found is None or found.span_f1 is None else f"{found.span_f1:.1f}"
    r = "-" if found is None or found.r is None else f"{found.r:.3f}"
    return f"{f1:>7} {r:>7}"
