"""What this installation and this machine have for running on a GPU. Imports nothing heavy."""

import ctypes
from importlib.metadata import distributions

PROVIDER = "CUDAExecutionProvider"
GPU_WHEELS = {"onnxruntime": "onnxruntime-gpu", "faiss-cpu": "faiss-gpu"}
"""By the CPU wheel that each replaces."""

# What onnxruntime-gpu is built for. FAISS would abort the process on a GPU that it has no code for.
_LEAST_CUDA, _LEAST_CAPABILITY = 13_000, (7, 5)
_CAPABILITY_ATTRIBUTES = 75, 76


def is_installed(wheel: str) -> bool:
    return any(distributions(name=wheel))


def gpu_problem() -> str | None:
    """Why the first GPU cannot be used. Asking the driver makes no context on it."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "No NVIDIA driver was found."
    version, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value < _LEAST_CUDA:
        return "The NVIDIA driver is too old for CUDA 13. Install version 580 or later."
    device = ctypes.c_int()
    if error := driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(device), 0):
        return f"The NVIDIA driver offers no GPU (CUDA error {error})."
    for number, attribute in zip((major, minor), _CAPABILITY_ATTRIBUTES, strict=True):
        driver.cuDeviceGetAttribute(ctypes.byref(number), attribute, device)
    if (major.value, minor.value) < _LEAST_CAPABILITY:
        return f"Its compute capability is {major.value}.{minor.value}, and 7.5 is needed."
    return None
