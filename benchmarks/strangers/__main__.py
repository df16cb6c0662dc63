"""Place panels in generated levels whose answer is known, and print the share that is right."""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from gaze_placement_addon.cli.terminal import end_process, own_terminal

from .judge import ADVISED, RIGHT, SILENT, STATED
from .levels import Stranger, generate
from .trial import Trial, try_level


def main() -> None:
    """Print a line for each level, and then the tables."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.strangers", description=__doc__)
    parser.add_argument("--levels", type=int, default=100, help="how many (default: 100)")
    parser.add_argument("--seed", type=int, default=0, help="that of the first level")
    parser.add_argument("--only", type=int, nargs="+", metavar="SEED", help="just these, in detail")
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep each level as DIR/SEED.glb")
    args = parser.parse_args()
    if args.levels < 1 or min(args.only or [args.seed]) < 0:
        parser.error("give at least one level, and no seed below 0")
    trials = {}
    with own_terminal(mute_blender=True), tempfile.TemporaryDirectory() as scratch:
        folder = args.save or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for seed in args.only or range(args.seed, args.seed + args.levels):
            level = generate(seed)
            trials[seed] = try_level(level, folder / f"{seed}.glb")
            _describe(level, trials[seed], in_detail=bool(args.only))
        _tabulate(trials)


def _describe(level: Stranger, trial: Trial, in_detail: bool) -> None:
    kinds = ", ".join(dict.fromkeys(fault.kind for fault in trial.faults))
    print(f"{level.seed}: {trial.verdict}" + f" ({kinds})" * bool(kinds))
    if in_detail:
        unit = level.truth.metres_per_unit
        print(f"  --venue {level.venue} --count {level.count}; a unit is {unit:g} m")
        print(f"  {', '.join(level.traits)}")
        for fault in trial.faults:
            print(f"  {fault.kind}: {fault.detail}")
        for doubt in trial.run.doubts:
            print(f"  doubt: {doubt}")


def _tabulate(trials: dict[int, Trial]) -> None:
    verdicts = Counter(trial.verdict for trial in trials.values())
    print("\n| Verdict | Levels | Share |\n|---|---|---|")
    for name in (RIGHT, ADVISED, STATED, SILENT):
        print(f"| {name.capitalize()} | {verdicts[name]} | {verdicts[name] / len(trials):.0%} |")
    seeds: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for seed, trial in trials.items():
        for kind, stated in {(fault.kind, fault.stated) for fault in trial.faults}:
            seeds[kind][stated].append(seed)
    print("\n| Fault | Seeds where it was silent | Seeds where it was stated |\n|---|---|---|")
    for kind, lists in sorted(seeds.items(), key=lambda row: (-len(row[1][0]), row[0])):
        print(f"| {kind} |", *(" ".join(map(str, each)) + " |" for each in lists))
    print(f"\n{time.process_time() / len(trials):.1f} s of CPU a level")


main()
end_process(0)
