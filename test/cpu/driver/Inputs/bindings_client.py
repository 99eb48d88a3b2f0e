"""Runs scale.ptx through cuda-bindings, in a context of its own and in the primary context."""

import array
import ctypes
import sys
from pathlib import Path

from cuda.bindings import driver


def checked(reply):
    status, *values = reply
    assert status == driver.CUresult.CUDA_SUCCESS, status
    return values[0] if values else None


def linked(path):
    """Gives the kernel another `offset`: a strong definition overrules a weak one."""
    text = path.read_bytes().replace(b".visible .global", b".weak .global") + b"\0"
    other = b".version 6.3\n.target sm_75\n.address_size 64\n.visible .global .u32 offset = 20;\0"
    log = bytearray(4096)
    option, ptx = driver.CUjit_option, driver.CUjitInputType.CU_JIT_INPUT_PTX
    keys = [option.CU_JIT_ERROR_LOG_BUFFER, option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
    state = checked(driver.cuLinkCreate(2, keys, [log, len(log)]))
    checked(driver.cuLinkAddData(state, ptx, text, len(text), b"weak", 0, [], []))
    checked(driver.cuLinkAddData(state, ptx, other, len(other), b"strong", 0, [], []))
    module = checked(driver.cuModuleLoadData(checked(driver.cuLinkComplete(state))))

    checked(driver.cuLinkAddFile(state, ptx, bytes(path), 0, [], []))
    print(driver.cuLinkComplete(state)[0].name, log.partition(b"\0")[0].decode())
    checked(driver.cuLinkDestroy(state))
    return module


def loaded(path):
    return checked(driver.cuModuleLoadData(path.read_bytes() + b"\0"))


def scale(numbers, factor, module_from=loaded):
    words = array.array("I", numbers)
    size = len(words) * words.itemsize
    module = module_from(Path(sys.argv[1]))
    kernel = checked(driver.cuModuleGetFunction(module, b"scale"))
    stream = checked(driver.cuStreamCreate(driver.CUstream_flags.CU_STREAM_NON_BLOCKING))
    start, stop = (checked(driver.cuEventCreate(0)) for _ in range(2))
    memory = checked(driver.cuMemAlloc(size))
    parameters = ((memory, factor), (None, ctypes.c_uint))

    checked(driver.cuEventRecord(start, stream))
    checked(driver.cuMemcpyHtoDAsync(memory, words, size, stream))
    checked(driver.cuLaunchKernel(kernel, 1, 1, 1, len(words), 1, 1, 0, stream, parameters, 0))
    checked(driver.cuEventRecord(stop, stream))
    checked(driver.cuStreamSynchronize(stream))
    checked(driver.cuEventElapsedTime(start, stop))
    checked(driver.cuMemcpyDtoH(words, memory, size))

    checked(driver.cuMemFree(memory))
    checked(driver.cuStreamDestroy(stream))
    checked(driver.cuModuleUnload(module))
    return list(words)


checked(driver.cuInit(0))
device = checked(driver.cuDeviceGet(0))
print(checked(driver.cuDeviceGetName(64, device)).partition(b"\0")[0].decode())

context = checked(driver.cuCtxCreate(None, 0, device))
print("created", scale([1, 2, 3], 7))
checked(driver.cuCtxDestroy(context))

checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(device))))
print("primary", scale([1, 2, 3], 7))
print("linked", scale([1, 2, 3], 7, linked))
try:
    driver.cuGraphCreate(0)
except RuntimeError as problem:
    print(problem)
checked(driver.cuDevicePrimaryCtxRelease(device))
