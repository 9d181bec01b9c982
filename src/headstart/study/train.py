"""Running the replicates that the store lacks, on threads."""

import logging
import sys
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from headstart.core.compile.compiler import stop_when
from headstart.core.errors import explain
from headstart.core.fingerprint import REACHES, held
from headstart.core.reads import Reads, changed_meanwhile, conflicts, recording, refresh
from headstart.core.records import Outcome, identity, parts
from headstart.learners.base import Learner
from headstart.pipeline import Arm
from headstart.store.results import Store
from headstart.store.sources import SourceCache

SAVE_SECONDS = 1.0  # the most work that kill -9 can lose, beside the replicates in progress
GIVE_UP_AFTER = 3  # failures of one arm

log = logging.getLogger(__name__)


class Job(NamedTuple):
    label: str
    key: str
    arm: Arm
    seed: int
    replicates: list[int]


@held()
def train(jobs: list[Job], store: Store, threads: int) -> list[str]:
    """Store every replicate that can be finished, even on Ctrl-C. Return what failed, and why."""
    # One thread runs ahead through each arm's first replicate, which compiles what the arm needs.
    # The others then learn, where they would all have waited for the compiler.
    firsts = deque((job, replicate) for job in jobs for replicate in job.replicates[:1])
    others = deque((job, replicate) for job in jobs for replicate in job.replicates[1:])
    total = len(firsts) + len(others)
    learners = [part for job in jobs for part in parts(job.arm) if isinstance(part, Learner)]
    if any(learner.uses_global_generators for learner in learners):
        threads = 1  # threads would draw from one another's streams
    finished: deque[tuple[str, int, Outcome]] = deque()
    failures: dict[str, None] = {}
    strikes: Counter[str] = Counter()
    sources, stop, lock = SourceCache(store.folder), threading.Event(), threading.Lock()
    identities = {job.key: identity(job.arm) for job in jobs}
    for key in REACHES.keys() & identities.values():
        refresh(REACHES[key])
    reads: dict[str, Reads] = defaultdict(dict)  # by each arm's finished replicates

    def run(job: Job, replicate: int) -> None:
        with recording(identities[job.key]) as read:
            outcome = job.arm.replicate(job.seed, replicate, sources)
        with lock:
            for name in conflicts(reads[job.key], read):
                raise changed_meanwhile(name)
            reads[job.key] = reads[job.key] | read
        finished.append((job.key, replicate, outcome))

    def fail(job: Job, error: Exception) -> None:
        with lock:
            failures[failure := f"{job.label}: {explain(error)}"] = None
            strikes[job.key] += 1
            if strikes[job.key] == 1:
                progress.clear()
                log.warning(f"A replicate failed, and the rest carry on. {failure}")

    def work(*queues: deque[tuple[Job, int]]) -> None:
        stop_when(stop)
        for job, replicate in chain(*map(drain, queues)):
            if stop.is_set():
                return
            try:
                if strikes[job.key] < GIVE_UP_AFTER:
                    run(job, replicate)
            except CancelledError:
                return
            except Exception as error:
                log.info("%s, replicate %d failed", job.label, replicate, exc_info=True)
                fail(job, error)

    def save() -> int:
        blocks: dict[str, dict[int, Outcome]] = defaultdict(dict)
        batch = finished.copy()
        for key, replicate, outcome in batch:
            blocks[key][replicate] = outcome
        for key, block in blocks.items():
            store.add(key, block, reads[key])
        for _ in batch:  # only now, so that Ctrl-C during a write loses nothing
            finished.popleft()
        return len(batch)

    pause = 0.2 if sys.stderr.isatty() else 10  # a log file wants few lines
    progress = tqdm(
        total=total, unit=" replicates", delay=2, mininterval=pause, miniters=0, leave=False
    )
    pool, saved, last_save = ThreadPoolExecutor(threads), 0, time.monotonic()
    # One BLAS thread each: replicates fill the cores, and sums then have one order everywhere.
    with progress, threadpool_limits(1):
        workers = []
        try:
            workers += [pool.submit(work, firsts, others)]
            workers += [pool.submit(work, others, firsts) for _ in range(min(threads, total) - 1)]
            while wait(workers, timeout=0.2).not_done:
                if time.monotonic() - last_save > SAVE_SECONDS:
                    saved, last_save = saved + save(), time.monotonic()
                progress.update(saved + len(finished) - progress.n)
        finally:
            stop.set()
            pool.shutdown(wait=False)
            save()
            wait(workers, timeout=2)  # so that replicates in progress close their environments
    for worker in workers:
        worker.result()
    return list(failures)


def drain(queue: deque[Any]) -> Iterator[Any]:
    """The items that no other thread takes first."""
    with suppress(IndexError):
        while True:
            yield queue.popleft()
