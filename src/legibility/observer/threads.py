"""Spread independent work over as many threads as the linear-algebra library may use."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_taken: ContextVar[int] = ContextVar("threads", default=0)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """Follows CPU affinity, OMP_NUM_THREADS and threadpoolctl's limits."""
    counts = (int(library.num_threads) for library in _blas().lib_controllers)
    return _taken.get() or min(counts, default=1)


@contextmanager
def own_threads() -> Iterator[None]:
    """Take the threads from BLAS for `thread_map`. Its idle ones would spin on our cores."""
    count = thread_count()
    if count == 1 or _taken.get():
        yield
        return
    token = _taken.set(count)
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _taken.reset(token)


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count)


def thread_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map`, on threads. On those the thread count is one, so nested calls run in line.

    The caller takes every item that no helper has begun, so it never waits for a busy pool, nor
    for one that was lost in a fork.
    """
    count = thread_count()
    if count == 1 or len(items) <= 1:
        return [work(item) for item in items]
    with own_threads():
        futures = [_helpers(count - 1).submit(work, item) for item in items]
        token = _taken.set(1)
        try:
            for i, item in enumerate(items):
                if futures[i].cancel():
                    try:
                        result = work(item)
                    except Exception:
                        for earlier in futures[:i]:  # the first item's error is the one to raise
                            earlier.result()
                        raise
                    futures[i] = Future()
                    futures[i].set_result(result)
            return [future.result() for future in futures]
        finally:
            _taken.reset(token)
            wait([future for future in futures if not future.cancel()])
