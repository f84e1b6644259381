"""Where many runs are made: on the local cores, or on a Dask cluster."""

import logging
import os
import signal
import tempfile
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from threading import Thread

from falcs_ros.base.errors import InputError, require_extra

_CONNECT_SECONDS = 10


def _serve(lifeline: Connection, scratch: str) -> None:
    """A worker ends when its caller closes the lifeline, or dies."""

    def watch() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tempfile.tempdir = scratch
    Thread(target=watch, daemon=True).start()


@contextmanager
def local_workers(count: int | None) -> Iterator[Executor]:
    context = get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as scratch, theirs, ours:
        pool = ProcessPoolExecutor(count, context, _serve, (theirs, scratch))
        try:
            yield pool
        except BrokenExecutor:
            raise InputError(
                "a worker was killed, perhaps for want of memory; run the same command to go on"
            ) from None
        finally:
            ours.close()
            pool.shutdown(cancel_futures=True)


@contextmanager
def cluster_workers(address: str) -> Iterator[Executor]:
    """Dask gives a lost worker's runs to another."""
    require_extra("tune", "distributed")
    from distributed import Client, KilledWorker

    # It would log a traceback for a lost connection, which we report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at '{address}': {error}") from None
    with client:
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise InputError(
                "a run was lost with several workers in turn; see their logs"
            ) from None
