"""How many threads the linear algebra may use."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)


def threads_for(rows: int) -> AbstractContextManager[Any]:
    """Keep to one thread on small matrices, where more threads only delay one another."""
    return _thread_pools().limit(limits=1, user_api="blas") if rows < 1500 else nullcontext()
