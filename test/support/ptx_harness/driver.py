"""Loads and links PTX on the driver that the dynamic loader finds, as a C program would."""

import ctypes
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p

HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"
INVALID_PTX = 218
NOT_SUPPORTED = 801
JIT_INPUT_PTX = 1

cuda = ctypes.CDLL("libcuda.so.1")


class DriverError(Exception):
    def __init__(self, status):
        text = c_char_p()
        cuda.cuGetErrorString(status, byref(text))
        super().__init__(text.value.decode())
        self.status = status


def checked(status):
    if status != 0:
        raise DriverError(status)


def load(text):
    module = c_void_p()
    image = text if isinstance(text, bytes) else text.encode()
    checked(cuda.cuModuleLoadData(byref(module), image))
    return module


def load_error(text):
    """Why a module does not load, or None if it does."""
    try:
        checked(cuda.cuModuleUnload(load(text)))
    except DriverError as problem:
        assert problem.status == INVALID_PTX, problem
        return str(problem)
    return None


def refusal(text, name):
    """Why a module does not load or its kernel cannot be launched, or None. Nothing runs."""
    try:
        module = load(text)
    except DriverError as problem:
        assert problem.status == INVALID_PTX, problem
        return str(problem)
    kernel = c_void_p()
    checked(cuda.cuModuleGetFunction(byref(kernel), module, name.encode()))
    # The device lowers the kernel before it finds that the grid is empty.
    status = cuda.cuLaunchKernel(kernel, 0, 1, 1, 1, 1, 1, 0, None, None, None)
    reason = str(DriverError(status)) if status in (NOT_SUPPORTED, INVALID_PTX) else None
    checked(cuda.cuModuleUnload(module))
    return reason


def link(*texts):
    """The inputs are named a.ptx, b.ptx and so on."""
    state, image = c_void_p(), c_char_p()
    checked(cuda.cuLinkCreate_v2(0, None, None, byref(state)))
    try:
        for letter, text in zip("abcdefgh", texts, strict=False):
            data, name = text.encode() + b"\0", f"{letter}.ptx".encode()
            size = c_size_t(len(data))
            checked(cuda.cuLinkAddData_v2(state, JIT_INPUT_PTX, data, size, name, 0, None, None))
        checked(cuda.cuLinkComplete(state, byref(image), None))
        return image.value.decode()
    finally:
        cuda.cuLinkDestroy(state)


def run(module, name):
    kernel = c_void_p()
    checked(cuda.cuModuleGetFunction(byref(kernel), module, name.encode()))
    checked(cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None))


def read_global(module, name, element=ctypes.c_uint32):
    address, size = c_uint64(), c_size_t()
    checked(cuda.cuModuleGetGlobal_v2(byref(address), byref(size), module, name.encode()))
    values = (element * (size.value // ctypes.sizeof(element)))()
    checked(cuda.cuMemcpyDtoH_v2(values, address, size))
    return list(values)


checked(cuda.cuInit(0))
checked(cuda.cuCtxCreate_v2(byref(c_void_p()), 0, 0))
