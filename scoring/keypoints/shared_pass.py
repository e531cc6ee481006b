"""All of an answer's points in one pass through DeBERTa, so that the answer is paid for once.

The sequence is `[CLS] answer [SEP]` and then `[CLS] [SEP] point [SEP]` for each point, with the positions that a
lone sentence pair would have, so the order of the points means nothing. A point sees the answer and itself. The
answer sees itself and every point: kept from them, the base model loses much of what it knows about entailment.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from scoring.keypoints.encoder import MAX_POINT_TOKENS, Encoder, Encoding, Passage, average, term_membership

# The CPU's matrix kernels are compiled and kept for each new shape, so lengths are rounded up to keep shapes few.
LENGTH_STEP = 8
DISTANCE_STEP = 32
LINK_GAIN = 200  # Brings the attention that a word typically gets to about 1.
UNSEEN = -1e4
ANSWER, PADDING = -1, -2  # Owners of the tokens that belong to no point.


@dataclass(frozen=True)
class Layout:
    """Where everything lies in one passage's sequence."""

    token_ids: Tensor
    answer_length: int  # With [CLS] and [SEP].
    point_starts: list[int]
    membership: Tensor  # (terms, answer tokens)
    readers: Tensor  # (2 * points, tokens): each point's [CLS], then the mean of each point's tokens.
    mask: Tensor  # (tokens, tokens), added to attention scores.
    distances: slice  # The rows of the position tables that are in use.
    distance_index: Tensor  # (tokens, tokens) into those rows.


def suits_shared_pass(config: Any) -> bool:
    return (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and not getattr(config, "conv_kernel_size", 0)
        and not config.position_biased_input
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
    )


class SharedPassEncoder(Encoder):
    position_queries: Tensor
    position_keys: Tensor

    def __init__(self, transformer: Any, tokenizer: Any) -> None:
        super().__init__(transformer, tokenizer)
        self.heads: int = transformer.config.num_attention_heads
        self.link_count = 2 * self.heads * self.depth
        self.scale = (3 * self.width / self.heads) ** -0.5  # Three terms make up each score.
        # Adapters act on content only, so these projections of the relative positions never change.
        with torch.no_grad():
            positions = transformer.encoder.get_rel_embedding()
            attentions = [layer.attention.self for layer in transformer.encoder.layer]
            queries = torch.stack([self._by_head(each.query_proj(positions)) for each in attentions])
            keys = torch.stack([self._by_head(each.key_proj(positions)) for each in attentions])
        self.register_buffer("position_queries", queries * self.scale, persistent=False)
        self.register_buffer("position_keys", keys, persistent=False)

    @property
    def max_answer_tokens(self) -> int:
        return 640  # Positions are relative, so this is a choice: three minutes of quick speech.

    def forward(self, passages: Sequence[Passage]) -> list[Encoding]:
        layouts = [self._lay_out(passage) for passage in passages]
        lengths = [len(layout.token_ids) for layout in layouts]
        embeddings = self.transformer.embeddings
        states = embeddings.LayerNorm(embeddings.word_embeddings(torch.cat([each.token_ids for each in layouts])))
        middle = states
        links: list[list[Tensor]] = [[] for _ in layouts]
        for depth, layer in enumerate(self.transformer.encoder.layer):
            attention = layer.attention.self
            queries = (attention.query_proj(states) * self.scale).split(lengths)
            keys, values = attention.key_proj(states).split(lengths), attention.value_proj(states).split(lengths)
            contexts = []
            for layout, query, key, value, found in zip(layouts, queries, keys, values, links, strict=True):
                weights = self._attention(depth, layout, self._by_head(query), self._by_head(key))
                contexts.append((weights @ self._by_head(value)).transpose(0, 1).flatten(1))
                found.append(layout.readers @ weights)
            states = layer.attention.output(torch.cat(contexts), states)
            states = layer.output(layer.intermediate(states), states)
            if depth + 1 == self.middle_layer:
                middle = states
        both = torch.cat([middle, states], dim=-1).float().split(lengths)
        return [self._gather(*parts) for parts in zip(layouts, both, links, strict=True)]

    def _by_head(self, states: Tensor) -> Tensor:
        return states.view(len(states), self.heads, -1).transpose(0, 1).contiguous()

    def _attention(self, depth: int, layout: Layout, query: Tensor, key: Tensor) -> Tensor:
        """DeBERTa's disentangled attention: content to content, content to position and position to content."""
        index = layout.distance_index.expand(self.heads, -1, -1)
        to_position = (query @ self.position_keys[depth, :, layout.distances].mT).gather(2, index)
        from_position = (self.position_queries[depth, :, layout.distances] @ key.mT).gather(1, index)
        scores = torch.baddbmm(to_position.add_(from_position).add_(layout.mask), query, key.mT)
        return scores.softmax(dim=-1)

    def _gather(self, layout: Layout, states: Tensor, links: list[Tensor]) -> Encoding:
        answer = slice(1, layout.answer_length - 1)
        by_term = torch.cat(links)[..., answer].float() @ layout.membership.T
        by_point = by_term.unflatten(1, (2, -1)).flatten(0, 1).permute(1, 2, 0)
        return Encoding(
            points=states[layout.point_starts, self.width :],
            terms=(average(layout.membership) @ states[answer])[None],
            links=torch.log1p(LINK_GAIN * by_point),
        )

    def _lay_out(self, passage: Passage) -> Layout:
        answer = self.tokenizer(" ".join(passage.terms), return_offsets_mapping=True, verbose=False)
        points = self.tokenizer(list(passage.points), truncation=True, max_length=MAX_POINT_TOKENS).input_ids
        length = len(answer.input_ids)
        ids, positions, owners, starts = list(answer.input_ids), list(range(length)), [ANSWER] * length, []
        for number, (opening, *rest) in enumerate(points):
            starts.append(len(ids))
            ids += [opening, self.tokenizer.sep_token_id, *rest]
            positions += [0, *range(length - 1, length + len(rest))]
            owners += [number] * (len(rest) + 2)
        padding = -len(ids) % LENGTH_STEP
        device, dtype = self.position_keys.device, self.position_keys.dtype
        owner = torch.tensor(owners + [PADDING] * padding, device=device)
        position = torch.tensor(positions + [0] * padding, device=device)

        spoken = (owner == ANSWER) & (position > 0) & (position < length - 1)
        mask = torch.where((owner[:, None] == owner) | spoken, 0.0, UNSEEN)
        mask[:length, owner >= 0] = -math.log(len(points))  # Together they draw as much attention as one would.
        in_point = average((torch.arange(len(points), device=device)[:, None] == owner).float())
        at_start = functional.one_hot(torch.tensor(starts, device=device), len(owner))
        token_ends = torch.tensor([end for _, end in answer.offset_mapping[1:-1]], dtype=torch.long, device=device)
        distances, distance_index = self._distances(position)
        return Layout(
            token_ids=torch.tensor(ids + [self.tokenizer.pad_token_id] * padding, device=device),
            answer_length=length,
            point_starts=starts,
            membership=term_membership(passage.terms, token_ends),
            readers=torch.cat([at_start, in_point]).to(dtype),
            mask=mask.to(dtype),
            distances=distances,
            distance_index=distance_index,
        )

    def _distances(self, position: Tensor) -> tuple[slice, Tensor]:
        buckets, farthest = self.transformer.encoder.position_buckets, self.transformer.encoder.max_relative_positions
        distance = make_log_bucket_position(position[:, None] - position, buckets, farthest).long()
        reach = min(buckets, (int(distance.max()) // DISTANCE_STEP + 1) * DISTANCE_STEP)
        return slice(buckets - reach, buckets + reach), (distance + reach).clamp(0, 2 * reach - 1)
