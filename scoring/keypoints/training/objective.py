"""The three losses, weighted by their learned homoscedastic uncertainty (Kendall, Gal and Cipolla, 2018)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.keypoints.encoder import Passage
from scoring.keypoints.findings import Verdict
from scoring.keypoints.formats import LabelledAnswer, LabelledPoint
from scoring.keypoints.network import Network
from scoring.keypoints.training.editing import covered
from scoring.keypoints.wording import Term, read_key_point, read_terms

# The verdict already says that a point is absent; the span head is mostly asked where it is, given that it is there.
ABSENT_SPAN_WEIGHT = 0.25
TASKS = ("verdict", "quality", "span")
# A regression loss is halved, as it is in a Gaussian's log-likelihood.
LIKELIHOOD_FACTORS = (1.0, 0.5, 1.0)


class Objective(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.log_variances = nn.Parameter(torch.zeros(len(TASKS), device=network.encoder.transformer.device))

    def forward(self, answers: Sequence[LabelledAnswer]) -> Tensor:
        losses = self.task_losses(answers)
        weighted = losses * losses.new_tensor(LIKELIHOOD_FACTORS) * torch.exp(-self.log_variances)
        # A task with no labels in this batch says nothing about its uncertainty.
        return (weighted + 0.5 * self.log_variances * (losses > 0)).sum()

    def task_losses(self, answers: Sequence[LabelledAnswer]) -> Tensor:
        terms = [read_terms(answer.words) for answer in answers]
        passages = [
            Passage(tuple(term.text for term in said), tuple(read_key_point(point.text) for point in answer.key_points))
            for answer, said in zip(answers, terms, strict=True)
        ]
        scores = self.network(passages)
        points = [point for answer in answers for point in answer.key_points]
        logits = torch.cat([each.verdicts for each in scores])
        quality = logits.softmax(dim=-1) @ logits.new_tensor([verdict.credit for verdict in Verdict])
        span_losses = [
            _span_loss(row, point, said)
            for answer, said, each in zip(answers, terms, scores, strict=True)
            for point, row in zip(answer.key_points, each.terms, strict=True)
            if point.spans or (point.spans is not None and point.verdict is Verdict.MISSING)
        ]
        return torch.stack(
            [
                functional.cross_entropy(logits, logits.new_tensor([verdict_shares(point) for point in points])),
                functional.mse_loss(quality, logits.new_tensor([point.label for point in points])),
                torch.stack(span_losses).mean() if span_losses else logits.new_zeros(()),
            ]
        )


def verdict_shares(point: LabelledPoint) -> list[float]:
    """The label spread over the two nearest verdicts, so that their expected credit is the label."""
    full, nothing = max(0.0, 2 * point.label - 1), max(0.0, 1 - 2 * point.label)
    return [full, 1 - full - nothing, nothing * point.wrong, nothing * (not point.wrong)]


def _span_loss(logits: Tensor, point: LabelledPoint, terms: Sequence[Term]) -> Tensor:
    inside = covered(point.spans or ())
    loss = functional.binary_cross_entropy_with_logits(logits, logits.new_tensor([t.start in inside for t in terms]))
    return loss if inside else ABSENT_SPAN_WEIGHT * loss
