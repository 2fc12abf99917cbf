"""Has the C library give large blocks of freed memory back to the system."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def give_back_freed_memory() -> None:
    """Call this once, as a process starts.

    Painting a board briefly needs large images. Left to itself, glibc then keeps about 20 MB for
    good. These limits are above what a move's picture needs, so that moves are no slower. It
    would also keep a heap for each thread, where one will do, as Python's threads take turns.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2**20)
        mallopt(_M_TRIM_THRESHOLD, 4 * 2**20)
        mallopt(_M_ARENA_MAX, 1)
