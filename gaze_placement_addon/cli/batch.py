"""`batch`: place panels in many levels, each in a process of its own."""

import argparse
import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from threading import Event

from gaze_core.cores import cores
from gaze_core.errors import BadInput
from gaze_core.files import staged_folder
from gaze_core.progress import Progress

from ..batch.cluster import cluster
from ..batch.jobs import STATUS, SUMMARY, Job, Result
from ..batch.levels import find_levels, folder_names
from ..batch.process import run_job
from ..batch.summary import write_summary
from . import options
from .terminal import ProgressBar

# A large level takes gigabytes, so more than a few at once must be asked for.
USUAL_JOBS, MOST_JOBS = 4, 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The levels, how to run them, and the flags of `place`."""
    parser.add_argument(
        "levels",
        nargs="+",
        metavar="LEVELS",
        help="folders (searched in depth), globs or level files",
    )
    options.add_out(parser)
    group = parser.add_argument_group("running")
    jobs = (
        f"levels at a time (default: one for each core, up to {USUAL_JOBS}; "
        "on a cluster, as many as it takes)"
    )
    group.add_argument("--jobs", type=int, metavar="N", help=jobs)
    limit = "end a level that takes longer (default: 3600)"
    group.add_argument(
        "--time-limit",
        "--timeout",
        type=options.number,
        default=3600.0,
        metavar="SECONDS",
        help=limit,
    )
    group.add_argument(
        "--force", action="store_true", help="also run the levels whose inputs are unchanged"
    )
    group.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on the Dask cluster whose scheduler is here"
    )
    options.add_brief_flags(parser)
    options.add_revising_flags(parser, one_level=False)


def run(args: argparse.Namespace) -> int:
    """Place every level, write the summary, and give the worst exit code."""
    _check_limits(args)
    jobs = _jobs(args)
    with staged_folder(args.out):  # refuses a folder that cannot be written before any level runs
        pass
    at_once = min(
        args.jobs or (MOST_JOBS if args.scheduler else min(cores(), USUAL_JOBS)), len(jobs)
    )
    # The runner closes first, which ends the jobs that the pool would otherwise wait for.
    with (
        ThreadPoolExecutor(at_once) as pool,
        cluster(args.scheduler) if args.scheduler else _here(at_once) as runner,
    ):
        results = _run_all(pool, runner, jobs)
    code = write_summary(args.out, results)
    print(f"Open {args.out / SUMMARY}")
    return code


def _check_limits(args: argparse.Namespace) -> None:
    if args.jobs is not None and not 1 <= args.jobs <= MOST_JOBS:
        raise BadInput(f"--jobs cannot be {args.jobs}: give a number from 1 to {MOST_JOBS}.")
    if not args.time_limit > 0:
        raise BadInput(
            f"--time-limit cannot be {args.time_limit:g}: give a number of seconds above 0."
        )


def _jobs(args: argparse.Namespace) -> list[Job]:
    """The largest levels come first, so that no core is left waiting for one at the end."""
    levels, out = find_levels(args.levels, args.out), os.path.realpath(args.out)
    jobs = (
        Job(name, str(level), out, _overrides(args, level), args.time_limit, args.force)
        for name, level in zip(folder_names(levels), levels, strict=True)
    )
    return sorted(
        jobs,
        key=lambda job: -Path(job.level).stat().st_size if os.access(job.level, os.R_OK) else 0,
    )


def _overrides(args: argparse.Namespace, level: Path) -> str:
    return json.dumps(asdict(options.overrides_from(args, level)), sort_keys=True)


@contextmanager
def _here(at_once: int) -> Iterator[Callable[[Job], Result]]:
    stop = Event()
    try:
        yield partial(run_job, at_once=at_once, stop=stop)
    finally:
        stop.set()


def _run_all(
    pool: ThreadPoolExecutor, runner: Callable[[Job], Result], jobs: Sequence[Job]
) -> dict[Job, Result]:
    results: dict[Job, Result] = {}
    bar = ProgressBar()
    try:
        running = {pool.submit(runner, job): job for job in jobs}
        bar(Progress(f"0 of {len(jobs)} levels"))
        for future in as_completed(running):
            job, result = running[future], future.result()
            results[job] = result
            bar.clear()
            print(
                f"[{len(results)}/{len(jobs)}]",
                f"{job.name}: {_status(result)}. {result.message}".rstrip(),
                flush=True,
            )
            bar(Progress(f"{len(results)} of {len(jobs)} levels", len(results) / len(jobs)))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        bar.clear()
    return results


def _status(result: Result) -> str:
    return STATUS[result.code] + ", unchanged" * result.skipped
