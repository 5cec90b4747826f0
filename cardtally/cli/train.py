"""`cardtally train`."""

from pathlib import Path
from typing import Annotated

import typer

from cardtally.cli.common import say
from cardtally.cli.datasets import Data
from cardtally.errors import InputError


def train(
    network: Annotated[
        str, typer.Argument(help="locator, reader, both of those, embedder, or judge.")
    ] = "both",
    minutes: Annotated[
        float, typer.Option(min=0, help="Of training for each network; 0 only exports.")
    ] = 60,
    out: Annotated[
        Path,
        typer.Option(
            metavar="DIR", help="Checkpoints and ONNX files go here; a run resumes from it."
        ),
    ] = Path("runs"),
    start: Annotated[
        Path, typer.Option(metavar="DIR", help="Checkpoints to start from if --out has none.")
    ] = Path("weights"),
    data: Data = None,
    photos: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A labelled set of real photos. May be repeated."),
    ] = None,
    rate: Annotated[float, typer.Option(min=0, help="The learning rate at the start.")] = 0.001,
    final_rate: Annotated[float, typer.Option(min=0, help="The learning rate at the end.")] = 0.0,
    gather: Annotated[
        bool, typer.Option(help="Add Debian's decks and wallpapers, where installed.")
    ] = True,
    imagenet: Annotated[
        bool, typer.Option(help="Start a new reader from ImageNet weights (a download).")
    ] = True,
    threads: Annotated[
        int, typer.Option(min=1, help="More than one pays only on an idle machine.")
    ] = 1,
    workers: Annotated[
        int, typer.Option(min=0, help="Further processes that compose scenes. A GPU needs many.")
    ] = 0,
    scenes: Annotated[int, typer.Option(min=1, help="Scenes that the judge learns from.")] = 10_000,
) -> None:
    """Train, resume, and export to ONNX."""
    if network not in ("locator", "reader", "both", "embedder", "judge"):
        raise InputError("the network is locator, reader, both, embedder or judge")
    try:
        from cardtally.training.loop import Schedule
        from cardtally.training.run import Run, train_and_export
    except ModuleNotFoundError as error:
        raise InputError(
            f"training needs {error.name}: in the checkout, run pip install '.[train]'"
        ) from None
    run = Run(
        out,
        start,
        tuple(data or ()),
        tuple(photos or ()),
        gather,
        imagenet,
        threads,
        workers,
        scenes,
    )
    for name in ("locator", "reader") if network == "both" else (network,):
        train_and_export(
            name, run, Schedule(minutes, rate, final_rate), lambda line: say(line, errors=True)
        )
