"""Sets whole prompts aside, because a detector must work on prompts that it has never seen."""

import hashlib
import math
from collections.abc import Collection, Sequence

from scoring.keypoints.formats import LabelledAnswer

HELD_OUT_SHARE = 0.25


def hold_out(
    answers: Sequence[LabelledAnswer], already_seen: Collection[str] = ()
) -> tuple[list[LabelledAnswer], list[LabelledAnswer]]:
    """The answers to learn from, and those to test on. The choice does not depend on the order of the file."""
    prompts = {answer.prompt_id for answer in answers}
    unseen = sorted(prompts - set(already_seen), key=lambda prompt: hashlib.sha256(prompt.encode()).digest())
    held = set(unseen[: math.ceil(HELD_OUT_SHARE * len(prompts))])
    return [a for a in answers if a.prompt_id not in held], [a for a in answers if a.prompt_id in held]
