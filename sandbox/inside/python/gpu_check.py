#!/usr/bin/env python3
"""Usage: gpu-check COUNT

The health check without a CUDA Toolkit: fills some memory on each visible GPU through the driver,
reads it back, and prints the card's free and total bytes.
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p

SIZE, FILLING = 1 << 20, 0x5A


def call(driver: ctypes.CDLL, name: str, *arguments: object) -> None:
    status = getattr(driver, name)(*arguments)
    if status:
        text = c_char_p()
        driver.cuGetErrorString(status, byref(text))
        sys.exit(f"{name}: {text.value.decode() if text.value else status}")


def check(driver: ctypes.CDLL, number: int) -> None:
    device, context, memory = c_int(), c_void_p(), c_uint64()
    free, total, copy = c_size_t(), c_size_t(), ctypes.create_string_buffer(SIZE)
    call(driver, "cuDeviceGet", byref(device), number)
    call(driver, "cuDevicePrimaryCtxRetain", byref(context), device)
    call(driver, "cuCtxSetCurrent", context)
    call(driver, "cuMemAlloc_v2", byref(memory), c_size_t(SIZE))
    call(driver, "cuMemsetD8_v2", memory, FILLING, c_size_t(SIZE))
    call(driver, "cuMemcpyDtoH_v2", copy, memory, c_size_t(SIZE))
    if copy.raw != bytes([FILLING]) * SIZE:
        sys.exit("the card's memory did not keep what was written to it")
    call(driver, "cuMemGetInfo_v2", byref(free), byref(total))
    print(free.value, total.value)


if __name__ == "__main__":
    library = ctypes.CDLL("libcuda.so.1")
    call(library, "cuInit", 0)
    for card in range(int(sys.argv[1])):
        check(library, card)
