"""Tasks for other processes to run."""

import ctypes
import time
from pathlib import Path


def behave(how, log=None):
    if log:
        with Path(log).open("a") as file:
            print(how, file=file)
    print("noise on standard output")
    if how == "crash":
        ctypes.string_at(0)
    if how == "hang":
        time.sleep(600)
    return 1 / len(how)
