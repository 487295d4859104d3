"""Hints to the processor's cache."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tcm.inlined import inlined
from tcm.rows import Rows

_AHEAD = 3
_LINE = 16  # entries in a cache line
_LINES = 6  # of a longer row, the processor fetches the rest by itself


def _prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. An index out of range is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = word(0), word(3), word(1)
        builder.call(function, [address, for_reading, keep_close, is_data])

    return types.void(array, index), generate


prefetch: Any = intrinsic(_prefetch)


@inlined
def prefetch_span(array: np.ndarray, start: int, stop: int) -> None:
    for entry in range(start, stop, _LINE):
        prefetch(array, entry)


@inlined
def prefetch_rows(table: Rows, places: np.ndarray, entry: int) -> None:
    """Start loading the rows of `table` that a walk through `places` will soon reach."""
    if entry + 2 * _AHEAD < len(places):
        prefetch(table.starts, places[entry + 2 * _AHEAD])
        start, stop = table.starts[places[entry + _AHEAD]], table.starts[places[entry + _AHEAD] + 1]
        for ahead in range(start, min(stop, start + _LINES * _LINE), _LINE):
            prefetch(table.columns, ahead)
            prefetch(table.values, ahead)
