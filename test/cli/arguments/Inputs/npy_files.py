"""`write` saves sample arrays under in/, and `check` compares those under out/ with them."""

import gzip
import sys
from pathlib import Path

import numpy as np

TYPES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "bool", "f2", "f4", "f8"]
SAMPLES = {f"{name}.npy": np.arange(-2, 4).astype(name).reshape(2, 3) for name in TYPES} | {
    "fortran.npy": np.asfortranarray(np.arange(24, dtype="i2").reshape(2, 3, 4)),
    "big-endian.npy": np.array([1.5, -2, 3], ">f8"),
    "empty.npy": np.zeros((3, 0), "f4"),
    "0-d.npy": np.array(7, "i4"),
    "version-2.npy": np.array([np.nan, np.inf], "f4"),
    "version-3.npy": np.array([-0.0, 1], "f8"),
    "fortran-big-endian.npy": np.asfortranarray(np.arange(6).reshape(2, 3).astype(">f2")),
    "-a=b:c;d, 'e' (1) 5% $f @g.npy": np.array([3], "i8"),
    "DONNÉES 1.NPY": np.array([1, 2], "u4"),
}


def write() -> None:
    Path("in").mkdir()
    Path("out").mkdir()
    for name, values in SAMPLES.items():
        with open(f"in/{name}", "wb") as file:
            version = {"version-2.npy": (2, 0), "version-3.npy": (3, 0)}.get(name)
            np.lib.format.write_array(file, values, version)
    np.save("whole.npy", np.zeros(10, "f4"))
    whole = Path("whole.npy").read_bytes()
    Path("truncated.npy").write_bytes(whole[:-1])
    Path("cut-header.npy").write_bytes(whole[:40])
    Path("nothing.npy").write_bytes(b"")
    Path("version-9.npy").write_bytes(whole[:6] + b"\x09" + whole[7:])
    Path("python-2.npy").write_bytes(whole.replace(b"(10,), } ", b"(10L,), }"))
    assert np.load("python-2.npy").shape == (10,)
    Path("whole.npy.gz").write_bytes(gzip.compress(whole))
    np.savez("several.npz", np.zeros(2), np.ones(2))
    np.save("complex.npy", np.zeros(2, "c8"))
    np.save("objects.npy", np.array([None]))
    np.save("records.npy", np.zeros(2, "i4,f4"))


def check() -> None:
    for name, values in SAMPLES.items():
        native = values.astype(values.dtype.newbyteorder("="))
        np.testing.assert_array_equal(np.load(f"out/{name}"), native, name, strict=True)


{"write": write, "check": check}[sys.argv[1]]()
