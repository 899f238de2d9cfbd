"""Timing, and the printing of ratios."""

import functools
import subprocess
import sys
import time
from pathlib import Path

LEGIBILITY = [sys.executable, "-m", "legibility"]


def seconds(work, repeats=3):
    """The least of a few runs."""

    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


# A child's peak memory starts at its parent's, so a small go-between launches each command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def process(*command, repeats=3, cwd=None):
    """Seconds, and the peak memory in MB of its largest process."""
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    runs = [subprocess.check_output(launch, cwd=cwd).split() for _ in range(repeats)]
    return min(float(run[0]) for run in runs), max(float(run[1]) for run in runs)


@functools.cache
def import_floor():
    return process(sys.executable, "-c", "import numpy, scipy.fft", repeats=7)[0]


def row(name, figure, target=""):
    print(f"  {name:<58}{figure:<34}{target}", flush=True)


@functools.cache
def latin_fonts():
    """The installed outline fonts that have the Latin letters, upright regulars first."""
    from legibility import InputError
    from legibility.fonts.locate import installed_faces
    from legibility.fonts.opening import open_font
    from legibility.fonts.spec import FontSpec

    found = {}
    for face in sorted(installed_faces(), key=lambda face: (face.irregularity, face.path)):
        try:
            font = open_font(FontSpec(str(face.path)))
            usable = not font.lacks(font.default_symbols) and not font.notes("abc")
        except InputError:
            continue
        if usable and font.info.cap_height_em and not face.face and not font.info.strike_px:
            found.setdefault(font.info.name, Path(face.path))
    return list(found.values())
