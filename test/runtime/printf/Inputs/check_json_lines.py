"""Checks what lines.cu's kernels bytes<1>, quiet and accents print as JSON."""

import json
import sys
from pathlib import Path


def line(launch, kernel, thread, text):
    made = {"launch": launch, "kernel": kernel, "block": [0, 0, 0], "thread": [thread, 0, 0]}
    made |= {"kind": "print", "text": text.decode(errors="replace")}
    return made | ({"hex": text.hex()} if "\ufffd" in made["text"] else {})


wanted = [
    line(0, "bytes<1>", thread, text)
    for thread in range(256)
    for text in (b"<%c>" % thread).split(b"\n")
]
wanted.append(line(2, "accents", 7, 'é "\\ 🙂'.encode()))
got = [json.loads(each.decode()) for each in Path(sys.argv[1]).read_bytes().split(b"\n")[:-1]]
for want, have in zip(wanted, got, strict=True):
    assert want == have, (want, have)
