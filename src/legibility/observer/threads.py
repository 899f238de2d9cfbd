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
    """`map`, on the calling thread and on helpers. On a helper, nested calls run in line.

    The caller takes the first item, and each later one that no helper has begun. So it never
    waits for a busy pool, nor for one that was lost in a fork. Put the longest item first:
    helpers that are done will join in its nested calls.
    """
    count = thread_count()
    if count == 1 or len(items) <= 1:
        return [work(item) for item in items]
    job = [lambda i: work(items[i])]  # emptied, since cancelled calls linger in the pool's queue
    with own_threads():
        futures: list[Future[Result]] = [Future()]
        futures += [
            _helpers(count - 1).submit(lambda i: job[0](i), i) for i in range(1, len(items))
        ]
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
            wait([future for future in futures if not future.cancel()])
            job.clear()
