"""`train`: fit a gaze model to a studio's own playtests."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_core.brief.settings import declared
from gaze_core.brief.training import TrainSettings
from gaze_core.errors import BadInput
from gaze_core.ledger import Say, output_folder
from gaze_core.progress import Progress, Work

from ..exit_codes import DONE
from ..scene.files.formats import check_level_file
from . import options
from .terminal import run_with_bar

if TYPE_CHECKING:
    from gaze_core.attention.training.train import Training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The levels with their logs, and the model file to write."""
    about = declared(TrainSettings)
    parser.add_argument(
        "levels", type=Path, nargs="+", metavar="LEVEL", help="the levels that were playtested"
    )
    parser.add_argument(
        "--log",
        dest="logs",
        metavar="LOG",
        action="extend",
        nargs="+",
        required=True,
        help=f"{about['log'].help} (one for each level)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="MODEL.npz", help="the model file to write"
    )
    parser.add_argument("--panels", metavar="GLOB", help=about["panels"].help)
    parser.add_argument("--compare", action="store_true", help=about["compare"].help)
    options.add_brief_flags(
        parser, placing=False, without=("--model", "--tracks", *options.COMMON_FLAGS["previews"])
    )


def run(args: argparse.Namespace) -> int:
    """Train, save the model, and print how it does on held-out data."""
    _check(args)
    notes: list[str] = []
    with output_folder(args.out.parent, notes.append) as stage:
        training = run_with_bar(_train(args, stage / args.out.name, notes.append))
    print(*_lines(training), *notes, f"Use it with --model {args.out}", sep="\n")
    return DONE


def _check(args: argparse.Namespace) -> None:
    from gaze_core.visitors.playtests.logs import log_files

    if len(args.logs) != len(args.levels):
        raise BadInput(
            f"{len(args.levels)} levels came with {len(args.logs)} logs: "
            "give one --log for each level, in the same order "
            "(a folder, or a pattern in quotes, counts as one)."
        )
    if args.out.suffix != ".npz" or args.out.is_dir():
        raise BadInput(
            f"--out {args.out} cannot be a model file: give a file name that ends in .npz."
        )
    if len({level.resolve() for level in args.levels}) < len(args.levels):
        raise BadInput(
            "A level is given twice, so it could not be held out: "
            "give it once, with a folder of its logs."
        )
    for level, log in zip(args.levels, args.logs, strict=True):
        check_level_file(level)
        log_files(log)


def _train(args: argparse.Namespace, path: Path, say: Say) -> Work["Training"]:
    asked = [options.overrides_from(args, level) for level in args.levels]
    yield Progress("Opening the level")
    import bpy

    from gaze_core.attention.model_file import save_model, shipped_model
    from gaze_core.attention.training.train import train

    from ..background.saved_brief import open_with_brief
    from ..scene.scoring.playtest import playtest_of

    playtests, briefs = [], []
    for level, log, overrides in zip(args.levels, args.logs, asked, strict=True):
        briefs.append(brief := open_with_brief(level, overrides, say))
        if brief.visitors.venue != briefs[0].visitors.venue:
            raise BadInput("These levels have different venues: train a model for each venue.")
        playtests.append((yield from playtest_of(bpy.context, level.stem, brief, args.panels, log)))
    start = shipped_model(briefs[0].visitors.venue)
    training = yield from train(start, playtests, path.stem, briefs[0].seed, args.compare)
    save_model(training.model, path)
    return training


def _lines(training: "Training") -> Iterator[str]:
    yield training.model.card.trained_on
    yield from training.notes
    yield f"\n{'On held-out ' + training.held_out:<20}  Spearman     RMSE  Total over observed"
    for score in training.scores:
        yield (
            f"  {score.name:<18}{score.spearman:>10.2f}"
            f"{score.rmse_s:>7.2f} s{score.total_ratio:>21.2f}"
        )
    if training.regressors:
        yield f"\n{'RMSE of':<20}  10 folds     Test  Chosen by grid search"
    for each in training.regressors:
        yield (
            f"  {each.name:<18}{each.folds_rmse_s:>8.2f} s{each.test_rmse_s:>7.2f} s  {each.chosen}"
        )
    yield f"\n{training.lesson}"
