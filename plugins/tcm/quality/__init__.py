"""Great Expectations checks, and the gate that runs them."""

import gc
import logging
from importlib import import_module

logging.getLogger("great_expectations").setLevel(logging.WARNING)

# Every gate's process pays for this import, and a third of it would go on looking for garbage.
gc.disable()
try:
    import_module("great_expectations")
finally:
    gc.enable()
