"""Names arrays by their content."""

import hashlib

import numpy as np


def digest_of(*arrays: np.ndarray, label: str = "") -> str:
    digest = hashlib.sha256(label.encode())
    for array in arrays:
        digest.update(f"{array.shape}{array.dtype}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()[:24]
