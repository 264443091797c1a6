"""Spreads documents over the cores, once that is worth starting processes for."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Generator, Iterator, Sequence

from tieout.cli.job import Job, Options, Outcome, Target

# A forked worker inherits the data that is already read. Elsewhere forking is unsafe, and each reads it once.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
SECONDS_WORTH_SHARING = 0.2 if START_METHOD == "fork" else 2.0
LARGEST_BATCH = 16
MOST_WORKERS = 61  # Windows allows no more

_job: Job | None = None


def run_all(job: Job, targets: Sequence[Target], workers: int) -> Generator[Outcome | None, None, None]:
    """In the order of `targets`. `workers` is 0 for one on each core."""
    workers = min(workers or _cores(), MOST_WORKERS)
    done, started = 0, None
    while done < len(targets):
        left = len(targets) - done
        if started and workers > 1 < left and _seconds_for(left, done, *started) > SECONDS_WORTH_SHARING:
            for outcome in _in_workers(job, targets[done:], min(workers, left)):
                done += 1
                yield outcome
            workers = 1  # whatever is left lost its worker
            continue
        outcome = job(targets[done])
        done += 1
        if outcome and not started:  # the first document pays for the imports and the data, so it says little
            started = (done, time.process_time())
        yield outcome


def _seconds_for(left: int, done: int, done_before: int, since: float) -> float:
    return (time.process_time() - since) / max(1, done - done_before) * left


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _in_workers(job: Job, targets: Sequence[Target], workers: int) -> Iterator[Outcome | None]:
    """Ends early where processes cannot be started, or one is killed."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    global _job
    _job = job
    gc.freeze()  # or the collector would copy every inherited page
    sys.stdout.flush()
    batch = max(1, min(LARGEST_BATCH, len(targets) // (8 * workers)))
    try:
        with ProcessPoolExecutor(workers, multiprocessing.get_context(START_METHOD), _start, (job.options,)) as pool:
            try:
                batches = [pool.submit(_work, targets[at : at + batch]) for at in range(0, len(targets), batch)]
                batches.reverse()
                while batches:
                    yield from batches.pop().result()
            except BaseException:
                for worker in multiprocessing.active_children():
                    worker.terminate()
                raise
    except (BrokenProcessPool, OSError, NotImplementedError):
        return


def _start(options: Options) -> None:
    import signal
    import threading

    global _job
    _job = _job or Job(options)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(targets: Sequence[Target]) -> list[Outcome | None]:
    assert _job is not None
    return [_job(target) for target in targets]
