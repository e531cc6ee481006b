"""What runs inside the installation under test: setting it up, and judging it afterwards."""

import hashlib
import json
import string
import sys
from collections import Counter
from typing import Any

from benchmarks.enrolment import enrol
from feedback.actions import retrying, shared_weights
from feedback.models import Analysis, Attempt
from scoring.keypoints.weights import Design, Weights, detector_dir, school_folder

BASE = "miniature"


def prepare(learners: int) -> Any:
    _make_miniature_detector()
    shared_weights.synchronise()
    return json.loads(enrol(learners, 1))


def _make_miniature_detector() -> None:
    """The real network, small and untrained, as the school's own weights. Only this host is given them."""
    import transformers

    from scoring.keypoints.network import Network

    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *letters]
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    folder = detector_dir() / BASE
    transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    transformers.BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    Network(Design(BASE)).save(Weights(school_folder(), Design(BASE)))


def retry(attempt_ids: list[str]) -> int:
    return retrying.retry(Attempt.objects.filter(id__in=attempt_ids))


def judge(answers: list[dict[str, Any]]) -> dict[str, int]:
    faults: Counter[str] = Counter()
    for sent in answers:
        attempt = Attempt.objects.filter(id=sent["attempt_id"]).first()
        if fault := _fault_of(attempt, sent):
            print(f"{fault}: {sent}, which is {attempt.state if attempt else 'gone'}", file=sys.stderr)
            faults[fault] += 1
    faults["duplicated"] += Attempt.objects.spoken().exclude(id__in=[sent["attempt_id"] for sent in answers]).count()
    assert not Analysis.objects.exclude(detector__startswith=BASE), "A worker did not get the school's weights."
    return {"attempts": len(answers), **{name: faults[name] for name in ("lost", "duplicated", "stuck")}}


def _fault_of(attempt: Attempt | None, sent: dict[str, Any]) -> str | None:
    if attempt is None or not attempt.is_whole or _digest(attempt) != sent["digest"]:
        return "lost"
    if attempt.is_waiting or attempt.state == Attempt.State.RECORDING:
        return "stuck"
    if sent["poisoned"]:
        assert attempt.state == Attempt.State.FAILED, "The poisoned recording did not crash the worker."
        return None
    # A part can rightly have been marked earlier, if its learner was cut off for minutes.
    whole = [each for each in attempt.transcripts.all() if abs(each.load().heard_until_s - sent["duration_s"]) < 0.1]
    analyses = Analysis.objects.filter(transcript__in=whole)
    if len(whole) > 1 or len(analyses) > 1:
        return "duplicated"
    has_feedback = attempt.state == Attempt.State.DONE and attempt.analysis in analyses and attempt.coverage is not None
    return None if has_feedback else "lost"


def _digest(attempt: Attempt) -> str | None:
    try:
        return hashlib.sha256(attempt.recorded_bytes()).hexdigest()
    except FileNotFoundError:
        return None
