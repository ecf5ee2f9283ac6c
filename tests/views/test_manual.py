"""The tutorial's commands print what it says, and the gallery's script makes the gallery."""
import os
import re
import subprocess
import sys

import numpy as np
from PIL import Image


def test_the_tutorial(mdsdf):
    (mdsdf.folder / "graphs").symlink_to(mdsdf.project / "graphs")
    text = (mdsdf.project / "docs/tutorial.md").read_text()
    folder, commands = mdsdf.folder, 0
    for name, kind, block in re.findall(r"(?s)(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", text):
        if kind == "yaml":
            (folder / name).write_text(block)
        for command, expected in re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |\Z)", block):
            commands += 1
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
                continue
            done = subprocess.run(command, shell=True, cwd=folder, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT,
                                  env={**os.environ, "PATH": f"{mdsdf.binary.parent}:{os.environ['PATH']}"})
            assert re.fullmatch(".*".join(map(re.escape, expected.split("..."))), done.stdout, re.S), done.stdout
            assert done.returncode == (2 if "error:" in expected else 1 if "FAILED" in expected else 0), command
    assert commands == text.count("\n$ ")
    assert {path.name for path in folder.iterdir()} >= set(re.findall(r"`(\w+\.(?:svg|html))`", text))
    scene = np.asarray(Image.open(folder / "scene.png").convert("L"), float)
    means = scene.reshape(18, 10, 25, 10).mean(axis=(1, 3)).repeat(10, 0).repeat(10, 1)
    assert np.allclose(Image.open(folder / "detail.png"), np.clip(127.5 + scene - means, 0, 255), atol=1.5)


def test_the_gallery(mdsdf):
    subprocess.run([sys.executable, mdsdf.project / "scripts/make_gallery.py", "--binary", mdsdf.binary, "--out",
                    mdsdf.folder], check=True)
    shown = set(re.findall(r"\(pictures/([\w.-]+)\)", (mdsdf.project / "docs/gallery.md").read_text()))
    assert shown == {path.name for path in mdsdf.folder.iterdir()}
    assert shown <= {path.name for path in (mdsdf.project / "docs/pictures").iterdir()}
