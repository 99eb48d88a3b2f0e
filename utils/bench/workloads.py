"""Inputs for the kernels of cpu_kernels.cu, their results by NumPy, and two ways to run them."""

import ctypes
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]
from cuda_driver import Driver, Shape
from launcher import HERE

THREADS = 256
TILE = 16
BYTES_PER_THREAD = 16

Array = Any  # The linters have no NumPy.


@dataclass
class Workload:
    """A kernel takes `n`, the inputs and the output, which holds `before` at the launch."""

    name: str
    n: int
    grid: Shape
    block: Shape
    inputs: list[Array]
    before: Array
    expected: Array

    def verify(self, output: bytes, runner: str) -> None:
        if output != self.expected.astype(self.before.dtype).tobytes():
            raise RuntimeError(f"{self.name} gave a wrong result on {runner}")


def workloads(side: int) -> list[Workload]:
    """The matrices are `side` by `side`, and the other inputs have 16 times as many elements."""
    random = np.random.default_rng(1)
    n = 16 * side * side

    def floats(*shape: int) -> Array:
        """Small whole numbers, whose sums are exact in any order."""
        return random.integers(0, 8, shape, np.uint8).astype(np.float32)

    x, y, a, b = floats(n), floats(n), floats(side, side), floats(side, side)
    data = random.integers(0, 256, n, np.uint8)
    row, blocks, tiles = (THREADS, 1), n // THREADS, side // TILE
    sums, counts = x.reshape(blocks, THREADS).sum(axis=1), np.bincount(data, minlength=256)
    few = (blocks // BYTES_PER_THREAD, 1)
    return [
        Workload("saxpy", n, (blocks, 1), row, [x], y, 2 * x + y),
        Workload("matmul", side, (tiles, tiles), (TILE, TILE), [a, b], np.zeros_like(a), a @ b),
        Workload("reduce", n, (blocks, 1), row, [x], np.zeros_like(sums), sums),
        Workload("histogram", n, few, row, [data], np.zeros(256, np.uint32), counts),
    ]


def tensor_core_workloads(plain: Workload) -> list[Workload]:
    """The same matrix product, for the kernels of matrix_kernels.cu."""
    halves = [each.astype(np.float16) for each in plain.inputs]
    return [
        replace(plain, name=name, grid=(plain.n // tile,) * 2, block=(threads, 1), inputs=halves)
        for name, tile, threads in (("mma", 64, 128), ("wmma", 16, 32))
    ]


def on_cpu_device(driver: Driver, ptx: str, work: Workload) -> Callable[[], float]:
    """Each call of the result launches the kernel, verifies it, and returns its seconds."""
    module = driver.load(ptx)
    buffers = [driver.allocate(array.nbytes) for array in [*work.inputs, work.before]]
    for buffer, array in zip(buffers, work.inputs, strict=False):
        driver.write(buffer, array.tobytes())

    def launch() -> float:
        driver.write(buffers[-1], work.before.tobytes())
        arguments = [ctypes.c_int(work.n), *buffers]
        seconds = driver.run(module, work.name, work.grid, work.block, arguments)
        work.verify(driver.read(buffers[-1], work.before.nbytes), "the CPU device")
        return seconds

    return launch


class Pocl:
    def __init__(self) -> None:
        # Only here, so that the other measurements do not load it.
        import pyopencl  # type: ignore[import-not-found, unused-ignore]

        self.cl = pyopencl
        platform = next(p for p in pyopencl.get_platforms() if "pocl" in p.vendor.lower())
        device = platform.get_devices(pyopencl.device_type.CPU)[0]
        self.name = f"{' '.join(platform.version.split()[2:4])} on {device.max_compute_units} cores"
        self.context = pyopencl.Context([device])
        self.queue = pyopencl.CommandQueue(self.context)
        self.program = pyopencl.Program(self.context, (HERE / "cpu_kernels.cl").read_text()).build()

    def prepare(self, work: Workload) -> Callable[[], float]:
        """As `on_cpu_device`."""
        cl, queue = self.cl, self.queue
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        buffers = [cl.Buffer(self.context, flags, hostbuf=a) for a in [*work.inputs, work.before]]
        kernel = cl.Kernel(self.program, work.name)
        items = tuple(blocks * size for blocks, size in zip(work.grid, work.block, strict=True))

        def launch() -> float:
            kernel.set_args(np.int32(work.n), *buffers)
            cl.enqueue_copy(queue, buffers[-1], work.before)
            start = time.perf_counter()
            cl.enqueue_nd_range_kernel(queue, kernel, items, work.block).wait()
            seconds = time.perf_counter() - start
            output = np.empty_like(work.before)
            cl.enqueue_copy(queue, output, buffers[-1])
            work.verify(output.tobytes(), "PoCL")
            return seconds

        return launch
