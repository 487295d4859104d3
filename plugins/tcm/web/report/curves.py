"""`metrics.parquet` as arrays."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Curve(NamedTuple):
    """One method's figures, each an array of M x folds."""

    precision: np.ndarray
    recall: np.ndarray
    f: np.ndarray


def curves_of(metrics: pa.Table) -> dict[str, Curve]:
    """Each method's curve, the highest F at the last M first."""
    curves = {}
    for method in metrics["method"].unique().to_pylist():
        rows = metrics.filter(pc.field("method") == method)
        rows = rows.sort_by([("m", "ascending"), ("fold", "ascending")])
        folds = len(rows["fold"].unique())
        curves[method] = Curve(
            *(rows[name].to_numpy().reshape(-1, folds) for name in Curve._fields)
        )
    return dict(sorted(curves.items(), key=lambda item: -item[1].f[-1].mean()))
