"""Muon for the inner weights and AdamW for the rest."""

from functools import cache

import torch
from torch import Tensor, nn

_MOMENTUM = 0.92
_DECAY = 0.05


@cache
def quick_type(device: torch.device) -> torch.dtype:
    """bfloat16 is quicker where the hardware has it, and far slower where it is emulated."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def _orthogonal(matrix: Tensor) -> Tensor:
    """Bring all singular values close to 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    result: Tensor = ((matrix.T if tall else matrix) / (matrix.norm() + 1e-7)).to(
        quick_type(matrix.device)
    )
    for _ in range(4):
        gram = result @ result.T
        result = torch.addmm(result, 2.0315 * gram @ gram - 4.775 * gram, result, beta=3.4445)
    return (result.T if tall else result).float()


class Optimiser:
    """torch's own Muon takes no convolutions and always computes in bfloat16."""

    def __init__(self, network: nn.Module) -> None:
        self._inner: list[Tensor] = []
        rest: list[Tensor] = []
        for name, parameter in network.named_parameters():
            inner = parameter.ndim > 1 and parameter.shape[1] > 3 and not name.startswith("head")
            (self._inner if inner else rest).append(parameter)
        self._velocities = [torch.zeros_like(parameter) for parameter in self._inner]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for parameter, velocity in zip(self._inner, self._velocities, strict=True):
            assert parameter.grad is not None
            velocity.mul_(_MOMENTUM).add_(parameter.grad)
            ahead = parameter.grad.add(velocity, alpha=_MOMENTUM).flatten(1)
            update = _orthogonal(ahead).reshape(parameter.shape)
            # Scaled to the size of an Adam update, so that one rate serves both.
            parameter.mul_(1 - rate * _DECAY).sub_(
                update, alpha=rate * 0.2 * max(ahead.shape) ** 0.5
            )
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
