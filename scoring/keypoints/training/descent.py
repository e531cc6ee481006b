"""Gradient descent that shows its progress and carries on from where it was interrupted."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from time import monotonic

import torch
from torch import Tensor, nn
from tqdm import tqdm

CHECKPOINT_EVERY_S = 60
MAX_GRADIENT_NORM = 1.0


@dataclass(frozen=True)
class Schedule:
    """The rate climbs, holds, and then falls to nothing."""

    steps: int
    warm_up_steps: int
    falling_share: float

    def rate_share(self, step: int) -> float:
        return min(
            1.0, (step + 1) / max(1, self.warm_up_steps), (self.steps - step) / (self.falling_share * self.steps)
        )


def fingerprint(*ingredients: object) -> str:
    """Names a run by what goes into it, so that a checkpoint is only ever resumed by the same run."""
    return hashlib.sha256(repr(ingredients).encode()).hexdigest()[:12]


def descend[Batch](
    loss_of: Callable[[Batch], Tensor],
    batches: Iterable[Batch],
    rates: Mapping[float, list[nn.Parameter]],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """`batches` must be the same on every call, because a resumed run skips those already learned from."""
    parameters = [parameter for group in rates.values() for parameter in group]
    optimiser = torch.optim.AdamW([{"params": group} for group in rates.values()], betas=(0.9, 0.98), fused=True)
    done = _restore(checkpoint, parameters, optimiser) if checkpoint.exists() else 0
    saved_at, recent_loss = monotonic(), None
    remaining = enumerate(islice(batches, done, schedule.steps), done)
    with tqdm(remaining, "Training", total=schedule.steps, initial=done, unit="step", mininterval=2) as progress:
        for step, batch in progress:
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * schedule.rate_share(step)
            torch.manual_seed(step)  # Dropout and masking then fall the same way in a resumed run.
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM)
            optimiser.step()
            optimiser.zero_grad()
            recent_loss = loss.item() if recent_loss is None else 0.97 * recent_loss + 0.03 * loss.item()
            progress.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
            if monotonic() - saved_at >= CHECKPOINT_EVERY_S or step + 1 == schedule.steps:
                _save(checkpoint, step + 1, parameters, optimiser)
                saved_at = monotonic()


def _save(path: Path, done: int, parameters: list[nn.Parameter], optimiser: torch.optim.Optimizer) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    torch.save({"done": done, "parameters": parameters, "optimiser": optimiser.state_dict()}, partial)
    partial.replace(path)


@torch.no_grad()
def _restore(path: Path, parameters: list[nn.Parameter], optimiser: torch.optim.Optimizer) -> int:
    saved = torch.load(path, map_location="cpu", weights_only=True)
    for parameter, value in zip(parameters, saved["parameters"], strict=True):
        parameter.copy_(value)
    optimiser.load_state_dict(saved["optimiser"])
    return int(saved["done"])
