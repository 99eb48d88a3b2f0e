"""matrices.py make|check: writes a.npy and b.npy, or compares c.npy with their product."""

import sys

import numpy as np

if sys.argv[1] == "make":
    random = np.random.default_rng(1)
    np.save("a.npy", random.standard_normal((500, 350), dtype=np.float32))
    np.save("b.npy", random.standard_normal((350, 300), dtype=np.float32))
else:
    expected = np.load("a.npy").astype(np.float64) @ np.load("b.npy")
    product = np.load("c.npy")
    assert product.dtype == np.float32 and product.shape == (500, 300)
    np.testing.assert_allclose(product, expected, atol=1e-4)
