"""Read many photos, on this machine's cores or on a Dask cluster."""

import io
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache
from pathlib import Path

from cardtally.batch.cache import Cache, Job, Result, stamp
from cardtally.deck import DECKS, Deck
from cardtally.decks.archive import unpack
from cardtally.decks.store import gallery_of
from cardtally.errors import InputError, PhotoError
from cardtally.files.text import read_bytes
from cardtally.models.network import Networks, fingerprint
from cardtally.vision.imaging import MOST_BYTES
from cardtally.vision.native.annotate import annotate
from cardtally.vision.native.photos import PhotoFile, PillowCodec, to_jpeg
from cardtally.vision.pipeline import read
from cardtally.vision.taught.fit import Fit
from cardtally.vision.taught.gallery import Gallery

Pool = Callable[[], AbstractContextManager[tuple[Executor, int]]]
"""Opens an executor, and tells how many photos it reads at once."""


@cache
def _networks(models: str) -> Networks:
    import cv2

    from cardtally.models.runtime import load_networks

    if models != fingerprint():
        raise InputError("a worker has other models; install the same cardtally on every machine")
    cv2.setNumThreads(1)
    return load_networks()


@lru_cache(maxsize=1)
def _taught(archive: bytes, fit: bytes, models: str) -> tuple[Deck, Gallery]:
    taught, embedder = unpack(archive), _networks(models).embedder
    gallery = gallery_of(taught, PillowCodec(), embedder, Fit.from_bytes(embedder, fit))
    return taught.as_deck, gallery


def read_one(job: Job, data: bytes) -> Result:
    networks = _networks(job.models)
    if job.taught:
        deck, gallery = _taught(job.taught, job.fit, job.models)
    else:
        deck, gallery = DECKS[job.deck], None
    try:
        photo = PhotoFile(io.BytesIO(data))
        reading = read(networks, photo, deck, gallery, job.table)
        picture = annotate(
            photo.image(1), reading, 1000 if reading.needs_review or reading.hands else 480
        )
    except PhotoError as error:
        return Result(error=str(error))
    return Result(reading, to_jpeg(picture, quality=70))


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        multiprocessing.connection.wait([parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def local_pool(workers: int) -> Iterator[tuple[Executor, int]]:
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _serve_parent) as pool:
        yield pool, workers


@contextmanager
def dask_pool(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: in the checkout, run pip install '.[dask]'"
        ) from None
    try:
        client = Client(address, timeout=15, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no workers") from None
        yield client.get_executor(pure=False), sum(client.nthreads().values())  # type: ignore[no-untyped-call]


def _drain(
    waiting: deque[Path],
    executor: Executor,
    window: int,
    job: Job,
    cache: Cache,
    done: Callable[[], None],
) -> list[Path]:
    """Read until none are waiting or a worker dies; return the photos that were in hand then."""
    running: dict[Future[Result], tuple[Path, str]] = {}
    while waiting or running:
        while waiting and len(running) < window:
            path = waiting[0]
            as_read = stamp(path, job)
            try:
                if path.exists() and (not path.is_file() or path.stat().st_size > MOST_BYTES):
                    with PhotoFile.at(path):  # refuses it by name, without reading it
                        pass
                running[executor.submit(read_one, job, read_bytes(path, MOST_BYTES))] = (
                    path,
                    as_read,
                )
            except InputError as error:
                cache.put(path, job, as_read, Result(error=str(error)))
                done()
            except BrokenExecutor:
                return [path for path, _ in running.values()]
            waiting.popleft()
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            fault = future.exception()
            if isinstance(fault, BrokenExecutor):
                return [path for path, _ in running.values()]
            if isinstance(fault, InputError):
                raise fault
            path, as_read = running.pop(future)
            cache.put(
                path,
                job,
                as_read,
                Result(error=f"reading failed ({fault!r})") if fault else future.result(),
            )
            done()
    return []


def read_all(
    paths: Sequence[Path], pool: Pool, job: Job, cache: Cache, done: Callable[[], None]
) -> None:
    """Only a few photos are in memory at a time. One that kills its worker spoils no other."""
    waiting = deque(paths)
    while waiting:
        with pool() as (executor, workers):
            suspects = _drain(waiting, executor, 2 * workers, job, cache, done)
        for path in suspects:
            with pool() as (executor, _):
                if _drain(deque([path]), executor, 1, job, cache, done):
                    cache.put(
                        path,
                        job,
                        "",
                        Result(error="reading it crashed the worker, perhaps for lack of memory"),
                    )
                    done()
