"""Run the benchmarks and print one table: `python -m benchmarks [TOPIC ...]`. Exits 3 if a bar is missed."""

import argparse
import subprocess
import sys
from importlib import import_module

from gaze_placement_addon.cli.terminal import end_process, own_terminal

from .measure import line

TOPICS = (
    "features",
    "commands",
    "against_release",
    "floors",
    "scaling",
    "again",
    "open_levels",
    "optimizer",
    "guarantees",
    "revising",
    "works",
    "comparing",
    "signs",
    "sidebar",
    "live",
    "scenes",
    "previews",
    "report",
    "logs",
    "vision",
    "batch",
    "transfer",
)


def run_topic(topic: str) -> int:
    with own_terminal(mute_blender=True):
        rows = import_module(f".{topic}", __package__).run()
        print(
            f"\n### {topic.replace('_', ' ').capitalize()}\n\n| What | Measured | Bar | Detail |\n|---|---|---|---|"
        )
        print(*map(line, rows), sep="\n", flush=True)
    return 3 * any(row.missed for row in rows)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    topics = parser.parse_args().topics or TOPICS
    for unknown in set(topics) - set(TOPICS):
        parser.error(f"there is no topic {unknown!r}: choose from {', '.join(TOPICS)}")
    if len(topics) == 1:
        return run_topic(topics[0])
    # A process each, so that no topic is timed in memory or a Blender that another has filled.
    codes = {
        subprocess.run([sys.executable, "-m", "benchmarks", topic], check=False).returncode
        for topic in topics
    }
    return 1 if codes - {0, 3} else max(codes)


end_process(main())
