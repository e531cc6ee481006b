"""One Transformer with two heads: where a point is told, and how well."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional

from scoring.errors import InputError
from scoring.keypoints.adapters import add_adapters
from scoring.keypoints.encoder import Encoder, Encoding, Passage
from scoring.keypoints.findings import Verdict
from scoring.keypoints.shared_pass import SharedPassEncoder, suits_shared_pass
from scoring.keypoints.weights import Design, Weights, base_folder
from scoring.model_store import usable_cores

SPAN_WIDTH = 192


@dataclass(frozen=True)
class Scores:
    verdicts: Tensor  # (points, 4) logits, in the order of `Verdict`.
    terms: Tensor  # (points, terms) logits: does the term lie in the point's span?


class SpanHead(nn.Module):
    """Matches each term with the point, then reads along the answer so that spans come out as whole clauses."""

    def __init__(self, width: int, link_count: int) -> None:
        super().__init__()
        self.term = nn.Linear(2 * width, 2 * SPAN_WIDTH)
        self.point = nn.Linear(width, SPAN_WIDTH)
        self.mix = nn.Linear(link_count + 2 * SPAN_WIDTH, SPAN_WIDTH)
        self.norm = nn.LayerNorm(SPAN_WIDTH)
        self.reader = nn.LSTM(SPAN_WIDTH, SPAN_WIDTH // 2, batch_first=True, bidirectional=True)
        self.inside = nn.Linear(2 * SPAN_WIDTH, 1)
        nn.init.constant_(self.inside.bias, -2.0)  # Most terms are outside.

    def forward(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        """Each term's logit, and a summary of the likeliest terms for the verdict."""
        alone, matching = self.term(encoding.terms).chunk(2, dim=-1)
        matched = matching * self.point(encoding.points)[:, None]
        links = encoding.links - encoding.links.mean(dim=1, keepdim=True)
        mixed = functional.gelu(self.norm(self.mix(torch.cat([links, alone.expand_as(matched), matched], dim=-1))))
        states = torch.cat([mixed, self.reader(mixed)[0]], dim=-1)
        logits = self.inside(states).squeeze(-1)
        shares = logits.detach().sigmoid()[..., None]
        return logits, (shares * states).sum(dim=1) / (shares.sum(dim=1) + 1)


class VerdictHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.pool = nn.Linear(width, width)
        self.from_point = nn.Linear(width, len(Verdict))
        self.from_span = nn.Linear(2 * SPAN_WIDTH, len(Verdict), bias=False)
        nn.init.zeros_(self.from_span.weight)

    def forward(self, points: Tensor, evidence: Tensor) -> Tensor:
        logits: Tensor = self.from_point(functional.gelu(self.pool(points))) + self.from_span(evidence)
        return logits

    @torch.no_grad()
    def start_from_entailment(self, model: Any) -> None:
        """Entailed is full, contradicted is wrong, neutral is missing, and partial lies between full and missing."""
        self.pool.load_state_dict(model.pooler.dense.state_dict())
        blend = torch.tensor([[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1], [0, 1, 0]])
        rows = [model.config.label2id[name] for name in ("entailment", "neutral", "contradiction")]
        self.from_point.weight.copy_(blend @ model.classifier.weight[rows].float())
        self.from_point.bias.copy_(blend @ model.classifier.bias[rows].float())


class Network(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        model, tokenizer = load_pretrained(design.base, _model_class(design.base), number_type())
        model.requires_grad_(False)
        encoder_class = SharedPassEncoder if suits_shared_pass(model.config) else Encoder
        self.encoder = encoder_class(model.base_model, tokenizer)
        add_adapters(self.encoder.layers[round(design.frozen_share * self.encoder.depth) :], design.rank)
        self.span_head = SpanHead(self.encoder.width, self.encoder.link_count)
        self.verdict_head = VerdictHead(self.encoder.width)
        if model is not model.base_model:
            self.verdict_head.start_from_entailment(model)
        self.to(device()).eval()

    def forward(self, passages: Sequence[Passage]) -> list[Scores]:
        scores = []
        for encoding in self.encoder(passages):
            terms, evidence = self.span_head(encoding)
            scores.append(Scores(self.verdict_head(encoding.points, evidence), terms))
        return scores

    def learned(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def save(self, weights: Weights) -> None:
        weights.folder.mkdir(parents=True, exist_ok=True)
        weights.tensors.write_bytes(save({name: value.detach().half().cpu() for name, value in self.learned().items()}))
        weights.write_description()

    def load_learned(self, path: Path) -> None:
        try:
            saved = load_file(path)
        except SafetensorError as error:
            raise InputError(f"The weights in {path} are damaged. Train them again, or delete them.") from error
        if _shapes(saved) != _shapes(self.learned()):
            raise InputError(f"The weights in {path} do not fit their base model. Train them again, or delete them.")
        self.load_state_dict(saved, strict=False)


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def number_type() -> torch.dtype:
    """bfloat16 is twice as fast where the hardware has it, and many times slower where it is emulated."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def load_pretrained(base: str, model_class: Any, dtype: torch.dtype) -> tuple[Any, Any]:
    """A Hugging Face model and its tokenizer."""
    transformers.logging.set_verbosity_error()  # It would list the heads that we leave unused.
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    folder = base_folder(base)
    try:
        model = model_class.from_pretrained(folder, dtype=dtype, use_safetensors=True)
        return model, transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load {base} as a Transformer encoder with safetensors weights: {error}") from error


def _shapes(tensors: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def _model_class(base: str) -> Any:
    config, _ = transformers.PreTrainedConfig.get_config_dict(base_folder(base))
    labels = set(config.get("label2id") or ())
    judges_entailment = config.get("model_type") == "deberta-v2" and labels == {
        "entailment",
        "neutral",
        "contradiction",
    }
    return transformers.AutoModelForSequenceClassification if judges_entailment else transformers.AutoModel
