"""Pictures that a notebook shows."""

from typing import Any

import numpy as np

from . import _native


class Picture(np.ndarray[tuple[int, ...], np.dtype[np.uint8]]):
    """An array of sRGB pixels with the shape (height, width, 4), which a notebook shows as an image."""

    def _repr_png_(self) -> bytes | None:
        # A slice is a Picture too, and may be no image at all.
        is_image = self.dtype == np.uint8 and self.size > 0 and self.shape[2:] in ((3,), (4,))
        return _native.encode_png(self) if is_image else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        """Arithmetic gives plain arrays and numbers."""
        return array[()] if return_scalar else np.asarray(array)
