"""checked_client.py PTX: the host's side of checked_client.cu. Each case has a new context."""

import ctypes
import sys
import time
from ctypes import byref, c_size_t, c_uint64, c_void_p

cuda = ctypes.CDLL("libcuda.so.1")
module = c_void_p()


def call(name, *arguments):
    status = getattr(cuda, name)(*arguments)
    assert status == 0, (name, status)


def begin():
    call("cuCtxCreate_v2", byref(c_void_p()), 0, 0)
    call("cuModuleLoad", byref(module), sys.argv[1].encode())


def allocate(zeroed=0):
    address = c_uint64()
    call("cuMemAlloc_v2", byref(address), c_size_t(16))
    call("cuMemsetD8_v2", address, 0, c_size_t(zeroed))
    return address


def launch(name, threads, *arguments, stream=None):
    kernel = c_void_p()
    call("cuModuleGetFunction", byref(kernel), module, name.encode())
    pointers = (c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
    call("cuLaunchKernel", kernel, 1, 1, 1, threads, 1, 1, 0, stream, pointers, None)


def end(label):
    print(label, cuda.cuCtxSynchronize(), flush=True)


call("cuInit", 0)
begin()
first, second = allocate(zeroed=8), allocate()
call("cuMemcpyHtoD_v2", c_uint64(first.value + 8), b"1234", c_size_t(4))
call("cuMemcpyDtoD_v2", second, first, c_size_t(16))
launch("copy", 3, first, second)
end("initialised:")
launch("copy", 4, first, second)
end("uninitialised:")

begin()
gone = allocate(zeroed=16)
call("cuMemFree_v2", gone)
launch("copy", 1, allocate(), gone)
end("freed:")

for is_ordered, label in ((1, "streams in order:"), (0, "streams that race:")):
    begin()
    cell, ticket = allocate(zeroed=4), allocate(zeroed=4)
    for mine in range(2):
        stream = c_void_p()
        call("cuStreamCreate", byref(stream), 0)
        launch(
            "update_in_order", 1, cell, ticket, c_uint64(mine), c_uint64(is_ordered), stream=stream
        )
    end(label)

for reaches_host, label in ((1, "system fence:"), (0, "device fence:")):
    begin()
    memory = c_void_p()
    call("cuMemHostAlloc", byref(memory), c_size_t(12), 2)
    words = (ctypes.c_int * 3).from_address(memory.value)
    words[:] = 0, 0, 0
    launch("tell_host", 1, memory, c_uint64(reaches_host))
    while words[1] == 0:
        pass
    at_flag = words[0]
    while words[0] == 0:
        time.sleep(0.01)
    time.sleep(1.5 * reaches_host)  # Longer than the check waits before it reports a deadlock.
    later = words[0]
    words[2] = 1
    end(f"{label} {at_flag} at the flag, {later} later,")
