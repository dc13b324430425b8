"""Products of a stack of matrices with a stack of vectors, one product for each in the stack."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def matvec(matrices: NDArray[Any], vectors: NDArray[Any], out: Any = None) -> NDArray[Any]:
    """Multiply each matrix by its column vector, writing into `out` if it is given."""
    column = None if out is None else out[..., None]
    return np.matmul(matrices, vectors[..., None], out=column)[..., 0]


def vecmat(vectors: NDArray[Any], matrices: NDArray[Any]) -> NDArray[Any]:
    """Multiply each row vector by its matrix."""
    return np.matmul(vectors[..., None, :], matrices)[..., 0, :]
