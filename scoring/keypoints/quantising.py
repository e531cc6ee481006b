"""Eight-bit matrix products, for x86 processors that lack bfloat16."""

import math

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

# Seven bits, because AVX2 adds pairs of products in 16 bits, which eight-bit weights would overflow.
WEIGHT_LEVELS = 63
STATE_LEVELS = 127
STATE_ZERO = 128
TURNED_TOGETHER = 64


class QuantisedLinear(nn.Module):
    """Each token has its own scale, as a few tokens' states are many times larger than the rest."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.scales = _scales(weight, WEIGHT_LEVELS).flatten()
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.weight = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().char(), None)
        self.bias = torch.zeros(len(weight)) if bias is None else bias

    def forward(self, states: Tensor) -> Tensor:
        scales = _scales(states, STATE_LEVELS)
        levels = (states / scales).add_(STATE_ZERO + 0.5).byte()
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, STATE_ZERO, self.weight, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product, scales)


class Rotation(nn.Module):
    """Spreads each value over its neighbours (Ashkboos et al., 2024). Two rows so turned keep their product."""

    def __init__(self, width: int) -> None:
        super().__init__()
        size = math.gcd(width, TURNED_TOGETHER)
        self.matrix = torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, len(self.matrix)) @ self.matrix).view(rows.shape)


def can_quantise() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def quantise(layers: nn.Module) -> None:
    for name in [name for name, module in layers.named_modules() if isinstance(module, nn.Linear)]:
        base = layers.get_submodule(name)
        assert isinstance(base, nn.Linear)
        if base.in_features > base.out_features:  # Its inputs have outliers that eight bits cannot hold.
            turn = Rotation(base.in_features)
            layers.set_submodule(name, nn.Sequential(turn, QuantisedLinear(turn(base.weight), base.bias)))
        else:
            layers.set_submodule(name, QuantisedLinear(base.weight, base.bias))


def _scales(rows: Tensor, levels: int) -> Tensor:
    return rows.abs().amax(dim=-1, keepdim=True).clamp(min=1e-8) / levels
