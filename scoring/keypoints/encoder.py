"""What the heads need from a Transformer, and the plain way to get it from any Hugging Face encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

MAX_POINT_TOKENS = 160


@dataclass(frozen=True)
class Passage:
    """An answer, or as much of one as fits in a pass, and the points to look for. Both are in the network's wording."""

    terms: tuple[str, ...]
    points: tuple[str, ...]


@dataclass(frozen=True)
class Encoding:
    points: Tensor  # (points, width)
    terms: Tensor  # (points or 1, terms, 2 * width): from two thirds of the way up, and from the top.
    links: Tensor  # (points, terms, link_count): how much each point attends to each term.


class Encoder(nn.Module):
    """Reads the answer once for each point, as a sentence pair. This is the paper's arrangement."""

    link_count = 0

    def __init__(self, transformer: Any, tokenizer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.width: int = transformer.config.hidden_size
        self.depth: int = transformer.config.num_hidden_layers
        self.middle_layer = 2 * self.depth // 3

    @property
    def layers(self) -> nn.ModuleList:
        stacks = (module for module in self.transformer.modules() if isinstance(module, nn.ModuleList))
        return max(stacks, key=len)

    @property
    def max_answer_tokens(self) -> int:
        special_tokens_and_offset = 6
        return int(self.transformer.config.max_position_embeddings) - MAX_POINT_TOKENS - special_tokens_and_offset

    def count_tokens(self, terms: Sequence[str]) -> list[int]:
        return [len(ids) for ids in self.tokenizer([f" {term}" for term in terms], add_special_tokens=False).input_ids]

    def forward(self, passages: Sequence[Passage]) -> list[Encoding]:
        return [self._encode(passage) for passage in passages]

    def _encode(self, passage: Passage) -> Encoding:
        pairs = self.tokenizer(
            [" ".join(passage.terms)] * len(passage.points),
            list(passage.points),
            padding=True,
            truncation="only_second",
            max_length=self.max_answer_tokens + MAX_POINT_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        ).to(self.transformer.device)
        in_answer = [index for index, side in enumerate(pairs.sequence_ids(0)) if side == 0]
        membership = term_membership(passage.terms, pairs.pop("offset_mapping")[0, in_answer, 1])
        states = self.transformer(**pairs, output_hidden_states=True).hidden_states
        tokens = torch.cat([states[self.middle_layer], states[-1]], dim=-1)[:, in_answer].float()
        terms = average(membership) @ tokens
        return Encoding(states[-1][:, 0].float(), terms, terms[..., :0])


def term_membership(terms: Sequence[str], token_ends: Tensor) -> Tensor:
    """A (terms, tokens) table with 1 where the token is part of the term, given where tokens end in the joined text."""
    starts = torch.tensor([0, *(len(term) + 1 for term in terms[:-1])], device=token_ends.device).cumsum(0)
    owners = torch.bucketize(token_ends.contiguous(), starts, right=True) - 1
    return (torch.arange(len(terms), device=owners.device)[:, None] == owners).float()


def average(membership: Tensor) -> Tensor:
    return membership / membership.sum(dim=-1, keepdim=True).clamp(min=1)
