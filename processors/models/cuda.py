"""What this installation and this machine have for running on a GPU. Imports nothing heavy."""

import ctypes
from importlib.metadata import distributions

PROVIDER = "CUDAExecutionProvider"
# As the driver writes 13.0, which onnxruntime-gpu is built for.
_LEAST_CUDA = 13_000


def is_installed(wheel: str) -> bool:
    return any(distributions(name=wheel))


def driver_problem() -> str | None:
    """Asking for its version takes no memory on the GPU, and no time."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "No NVIDIA driver was found."
    version = ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value < _LEAST_CUDA:
        return "The NVIDIA driver is too old for CUDA 13. Install version 580 or later."
    return None
