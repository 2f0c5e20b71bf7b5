"""Terms evaluated on a batch of instances in floating point, which only ever suggests."""

from . import batched_laws, binders, operations  # noqa: F401 (they register meanings)
from .frame import TIE, BatchSetting, Frame, Table, Unsupported

__all__ = ["TIE", "BatchSetting", "Frame", "Table", "Unsupported"]
