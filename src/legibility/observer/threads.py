"""Spread independent work over as many threads as the linear-algebra library may use."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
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


def thread_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map`, on threads. On those the thread count is one, so nested calls run in line."""
    workers = min(thread_count(), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    with own_threads(), ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, items))
