"""Eight-bit matrix products, for x86 processors that lack bfloat16."""

import torch
from torch import Tensor, nn

# Seven bits, because AVX2 adds pairs of products in 16 bits, which eight-bit weights would overflow.
WEIGHT_LEVELS = 63
STATE_LEVELS = 127
STATE_ZERO = 128


class QuantisedLinear(nn.Module):
    """Each token has its own scale, as a few tokens' states are many times larger than the rest."""

    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.scales = _scales(base.weight, WEIGHT_LEVELS).flatten()
        self.zeros = torch.zeros(base.out_features, dtype=torch.long)
        self.weight = torch.ops.onednn.qlinear_prepack((base.weight / self.scales[:, None]).round().char(), None)
        self.bias = torch.zeros(base.out_features) if base.bias is None else base.bias

    def forward(self, states: Tensor) -> Tensor:
        scales = _scales(states, STATE_LEVELS)
        levels = (states / scales).add_(STATE_ZERO + 0.5).byte()
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, STATE_ZERO, self.weight, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product, scales)


def can_quantise() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def quantise(layers: nn.Module) -> None:
    """The layers that narrow are left alone: their inputs have outliers that eight bits cannot hold."""
    names = [n for n, m in layers.named_modules() if isinstance(m, nn.Linear) and m.in_features <= m.out_features]
    for name in names:
        base = layers.get_submodule(name)
        assert isinstance(base, nn.Linear)
        layers.set_submodule(name, QuantisedLinear(base))


def _scales(rows: Tensor, levels: int) -> Tensor:
    return rows.abs().amax(dim=-1, keepdim=True).clamp(min=1e-8) / levels
