"""A weight and its column in 32 bits.

The column takes the low bits, those of `mask`. The rest is a float32 without its sign and its
three highest exponent bits, which are the same for every weight from 2 ** -31 to 1.
"""

import numpy as np

from tcm.inlined import inlined

EXPONENT_BITS = 5
_DROPPED = 4
_LEAST = np.uint32(0x3000_0000)


@inlined
def pack(column: int, weight: np.float32, mask: int) -> np.uint32:
    bits = max(np.float32(weight).view(np.uint32), _LEAST) - _LEAST
    return np.uint32(((np.int64(bits) << _DROPPED) + (mask >> 1)) & ~mask | column)


@inlined
def column_of(entry: np.uint32, mask: int) -> np.uint32:
    # Once the compiler sees that the top bit is clear, it gathers 16 at a time rather than 8.
    return np.uint32(entry & np.uint32(mask & 0x7FFF_FFFF))


@inlined
def weight_of(entry: np.uint32, mask: int) -> np.float32:
    return np.uint32(np.uint32(entry & np.uint32(~mask)) >> _DROPPED | _LEAST).view(np.float32)
