"""Helpers that the kernels of several files inline. An edit here compiles every kernel again."""

from collections.abc import Callable
from typing import Any

from numba.extending import register_jitable

inlined: Callable[[Any], Any] = register_jitable(_nrt=False, forceinline=True)
