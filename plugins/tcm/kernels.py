"""How kernels are compiled. They are serial and release the GIL: see `tcm.parallel`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import numba

_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "error_model": "numpy",
    # Sums may be reordered, so that they vectorise; NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}
_INLINED = [crc32(file.read_bytes()) for file in sorted(Path(__file__).parent.glob("inlined/*.py"))]


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    compiled: Any = numba.njit(function, **_OPTIONS, **options)
    # By itself, numba's cache watches only the kernel's own file.
    index = compiled._cache._cache_file
    index._source_stamp = index._source_stamp, _INLINED
    return compiled


# For hot kernels that allocate nothing: threads would otherwise fight over reference counts.
lean_kernel: Callable[[Any], Any] = partial(kernel, _nrt=False)
