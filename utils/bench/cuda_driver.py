"""Just enough of the CUDA driver API, through ctypes, to time kernels on the CPU device."""

import ctypes
import time
from pathlib import Path
from typing import Any

Shape = tuple[int, int]


class Driver:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        context = ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, name: str, *arguments: Any) -> None:
        if status := self.library[name](*arguments):
            text = ctypes.c_char_p()
            self.library.cuGetErrorString(status, ctypes.byref(text))
            raise RuntimeError(f"{name}: {(text.value or b'').decode()}")

    def load(self, ptx: str) -> ctypes.c_void_p:
        module = ctypes.c_void_p()
        self.call("cuModuleLoadData", ctypes.byref(module), ptx.encode())
        return module

    def allocate(self, size: int) -> ctypes.c_uint64:
        address = ctypes.c_uint64()
        self.call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(size))
        return address

    def write(self, address: ctypes.c_uint64, data: bytes) -> None:
        self.call("cuMemcpyHtoD_v2", address, data, ctypes.c_size_t(len(data)))

    def read(self, address: ctypes.c_uint64, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", data, address, ctypes.c_size_t(size))
        return data.raw

    def run(
        self, module: ctypes.c_void_p, name: str, grid: Shape, block: Shape, arguments: list[Any]
    ) -> float:
        """Launches a kernel and waits for it. Returns the seconds that took."""
        kernel = ctypes.c_void_p()
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
        pointers = (ctypes.c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
        start = time.perf_counter()
        self.call("cuLaunchKernel", kernel, *grid, 1, *block, 1, 0, None, pointers, None)
        self.call("cuCtxSynchronize")
        return time.perf_counter() - start
