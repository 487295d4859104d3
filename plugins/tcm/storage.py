"""Records of arrays on disk: one `.npy` file an array, the rest as JSON. Nothing is pickled."""

import json
import os
import shutil
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Record = TypeVar("Record")
_VALUES = "values.json"


def save(folder: Path, record: Any) -> None:
    """Write a NamedTuple of arrays, JSON values, NamedTuples and dicts of these."""
    folder.mkdir(parents=True, exist_ok=True)
    values = _write(folder, "", record)
    (folder / _VALUES).write_text(json.dumps(values, ensure_ascii=False), "utf-8")


def load(folder: Path, kind: type[Record]) -> Record:
    """What `save` wrote. Arrays are mapped, not read."""
    return _read(folder, "", kind, json.loads((folder / _VALUES).read_text("utf-8")))


def share(source: Path, target: Path) -> None:
    """Give `target` the files of the folder `source`, with no second copy on disk if possible."""
    shutil.copytree(source, target, copy_function=share_file, dirs_exist_ok=True)


def share_file(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Some shared folders have no hard links.
        shutil.copyfile(source, target)


def _write(folder: Path, name: str, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        np.save(folder / f"{name}npy", value, allow_pickle=False)
        return None
    members = value._asdict() if hasattr(value, "_asdict") else value
    if isinstance(members, dict):
        return {key: _write(folder, f"{name}{key}.", member) for key, member in members.items()}
    return value


def _read(folder: Path, name: str, kind: Any, value: Any) -> Any:
    if kind is np.ndarray:
        # Copy-on-write, since numba would compile each kernel again for read-only arrays.
        return np.asarray(np.load(folder / f"{name}npy", mmap_mode="c"))
    if hasattr(kind, "_fields"):
        hints = get_type_hints(kind)
        return kind(*(_read(folder, f"{name}{key}.", hints[key], value[key]) for key in hints))
    if get_origin(kind) is dict:
        member = get_args(kind)[1]
        return {key: _read(folder, f"{name}{key}.", member, value[key]) for key in value}
    return value
