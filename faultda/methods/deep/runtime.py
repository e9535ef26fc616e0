"""Where PyTorch computes, and keeping its process-wide state as the caller left it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from faultda.core.errors import InputError


def require_device(device: str) -> None:
    if not torch.get_device_module(device).is_available():
        raise InputError(
            f"PyTorch {torch.__version__} finds no {device} device on this machine. "
            "Use device: cpu, or install a build of PyTorch for your GPU."
        )


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums then come in one order, so results do not depend on the cores or on `--jobs`."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Seed the processor's generator and the device's, and put both back afterwards."""
    gpus = [] if device == "cpu" else [torch.empty(0, device=device).device.index]
    with torch.random.fork_rng(gpus, device_type=device if gpus else "cuda"):
        # Not torch.manual_seed, which would also seed every GPU that is not in use.
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.get_device_module(device).manual_seed(seed)
        yield
