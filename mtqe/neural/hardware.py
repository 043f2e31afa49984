"""Devices, threads and precision."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import UsageError, quoted
from .network import Unqe

# oneDNN and torch keep a compiled kernel for each of the last 1,024 shapes. Batches seldom repeat
# a shape, so that only costs memory: over 1 GB in scoring. Both read these on first use.
for _capacity in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_capacity, "32")

_WORTH_ONEDNN = 20_000_000  # multiplications
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _USUAL_MMAP_MAX = -1, -4, 65536  # see mallopt(3)


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA or MPS when there is one, and else the CPU."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        name = next(kind for kind, found in present.items() if found)
    if not (present.get(name) or name in (f"cuda:{n}" for n in range(torch.cuda.device_count()))):
        raise UsageError(f"there is no device {quoted(name)} here", "Try --device cpu.")
    if name.startswith("cuda"):
        # TF32 would move scores by more than .001, and cuDNN's RNNs use it by default.
        torch.backends.cudnn.allow_tf32 = False
    return torch.device(name)


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def release_free_memory() -> None:
    """glibc keeps what batches of many sizes have freed, so a long job would slowly grow."""
    _glibc("malloc_trim", 0)


@contextmanager
def tuned_for_training() -> Iterator[None]:
    """Two settings that make training on a CPU faster."""
    # glibc hands large tensors back to the system, and each step would fault them in again.
    _glibc("mallopt", _M_MMAP_MAX, 0)
    _glibc("mallopt", _M_TRIM_THRESHOLD, 1 << 30)
    # Leave to use bf16 is torch's only way to send fp32 products to oneDNN; see _OneDnnLinear.
    products: Any = torch.backends.mkldnn
    before, products.matmul.fp32_precision = products.matmul.fp32_precision, "bf16"
    try:
        yield
    finally:
        products.matmul.fp32_precision = before
        _glibc("mallopt", _M_MMAP_MAX, _USUAL_MMAP_MAX)
        release_free_memory()


def _glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


class _OneDnnLinear(nn.Linear):
    """torch sends fp32 products to MKL, which is half as fast as oneDNN on AMD processors."""

    def forward(self, input: Tensor) -> Tensor:
        if input.numel() * self.out_features < _WORTH_ONEDNN or input.dtype != torch.float32:
            return super().forward(input)
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            input, self.weight, self.bias, "none", [], ""
        )
        return product


def prepare_for_scoring(network: Unqe, device: torch.device, precision: str) -> None:
    """Put a network where it will run. It cannot be trained after this."""
    if precision not in ("fp32", "bf16"):
        raise UsageError(f"unknown precision {quoted(precision)}", "Choose fp32 or bf16.")
    network.to(device).requires_grad_(False)
    if precision == "bf16":
        network.predictor.use_bf16()
    on_x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if on_x86 and hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        for module in network.modules():
            if type(module) is nn.Linear:
                module.__class__ = _OneDnnLinear
