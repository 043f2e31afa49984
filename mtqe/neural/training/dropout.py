"""Dropout that costs little on a CPU."""

import torch
from torch import Tensor, nn


class ByteDropout(nn.Dropout):
    """torch draws a random number for each value, which can be a sixth of a transformer's
    training. Here one number serves eight values, so the rate is rounded to 256ths."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(256 * self.p)
        if not (self.training and input.is_cpu and 0 < dropped < 256):
            return super().forward(input)
        numbers = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = numbers.view(torch.uint8)[: input.numel()].clamp_(dropped - 1, dropped)
        scales = kept.sub_(dropped - 1).float().mul_(256 / (256 - dropped)).to(input.dtype)
        return input * scales.view(input.shape)


def use_byte_dropout(network: nn.Module) -> None:
    for module in network.modules():
        if type(module) is nn.Dropout:
            module.__class__ = ByteDropout
