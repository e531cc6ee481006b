"""Low-rank adapters (Hu et al., 2021): the only part of the base model that training changes."""

import torch
from torch import Tensor, nn

GAIN = 2.0


class AdaptedLinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) * (3 * base.in_features) ** -0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        narrow = states @ self.down.to(states.dtype).T
        result: Tensor = self.base(states) + narrow @ (GAIN * self.up).to(states.dtype).T
        return result

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        self.base.weight.copy_(torch.addmm(self.base.weight.float(), self.up, self.down, alpha=GAIN))
        return self.base


def add_adapters(layers: nn.Module, rank: int) -> None:
    for name, module in list(layers.named_modules()):
        if isinstance(module, nn.Linear):
            layers.set_submodule(name, AdaptedLinear(module, rank))


def merge_adapters(model: nn.Module) -> None:
    """Fold the adapters into the base weights, after which they cost nothing."""
    for name, module in list(model.named_modules()):
        if isinstance(module, AdaptedLinear):
            model.set_submodule(name, module.merged())
