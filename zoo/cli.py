"""`python -m zoo`, or `lenet-zoo`."""

import gc
import json
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import zoo
from zoo import console, machine, mnist, registry, runtimes
from zoo.errors import ZooError
from zoo.reading.decode import images_in
from zoo.sources import Source

if TYPE_CHECKING:
    from zoo.training.loop import Progress

app = console.application("List, train, export and use the LeNet variants.")

Model = Annotated[str, Argument(help="A variant's name, a run's folder or a .keras file.")]


@app.command("list")
def list_variants() -> None:
    """List every variant."""
    rows = [
        {
            "name": variant.name,
            "year": variant.year or "",
            "parameters": f"{variant.parameters:,}" if variant.parameters else "",
            "what it is": variant.summary,
        }
        for variant in map(zoo.variant, zoo.names())
    ]
    console.print_table(rows, numeric=("parameters",))


@app.command()
def show(name: Model) -> None:
    """Show a model's layers, shapes, parameters, multiply-adds, recipe and origin."""
    from zoo.description import describe

    facts, layers = describe(name)
    for heading, fact in facts.items():
        print(f"{heading}: {fact}")
    print()
    console.print_table(layers, numeric=("parameters", "multiply-adds"))


@app.command()
def predict(
    images: Annotated[list[str], Argument(help="Image files, or folders of them.")],
    model: Annotated[str, Option(help="A name, a run or a .keras file.")] = registry.DEFAULT,
    runtime: Annotated[str, Option(help=", ".join(runtimes.RUNTIMES))] = runtimes.DEFAULT,
    as_json: Annotated[bool, Option("--json", help="Print a JSON object for each file.")] = False,
) -> None:
    """Read the digits in images. A file that fails is reported, and the rest go on."""
    from zoo import batch

    files = list(_expanded(images))
    failed = False
    with console.progress_bar() as bar, closing(batch.read_files(files, model, runtime)) as results:
        for result in bar.track(results, len(files), description="Reading"):
            if "error" in result:
                failed = True
                console.errors.print(f"Error: {result['error']}")
            if as_json:
                print(json.dumps(result))
            elif "text" in result:
                name = typer.format_filename(result["file"])
                note = f"({result['note']})" if result["note"] else ""
                print(*filter(None, [f"{name}:", " / ".join(result["text"].split()), note]))
    raise typer.Exit(int(failed))


def _expanded(arguments: list[str]) -> Iterator[str]:
    for argument in arguments:
        # A folder with no images stands for itself, and is reported as any bad file is.
        yield from (Path(argument).is_dir() and images_in(argument)) or [argument]


@app.command()
def train(
    name: Annotated[str, Argument(help="A variant's name.")],
    out: Annotated[Path, Option(help="The folder for the run.")],
    seed: Annotated[int | None, Option(help="0 unless given.")] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting or an option.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the run in --out.")] = False,
    threads: Annotated[int | None, Option(min=1, help="All cores unless given.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the outcome as JSON.")] = False,
) -> None:
    """Train a variant, and save a run that works wherever a name does."""
    from zoo import settings

    zoo.variant(name)  # A wrong name need not wait for TensorFlow.
    chosen = settings.parse(changes or [])
    # Asking what the processor is takes a second, which can pass while TensorFlow loads.
    threading.Thread(target=machine.processor, daemon=True).start()
    from zoo.training import run as training
    from zoo.training.loop import scorer

    gc.freeze()  # TensorFlow's objects all live on, and sifting them slows tracing and the exit.

    with console.progress_bar() as bar:
        task = bar.add_task(name, total=None)

        def watch(progress: "Progress") -> None:
            entry = progress.entry
            held = entry["validation_accuracy"]
            bar.update(task, completed=entry["step"], total=progress.total_steps)
            console.errors.print(
                f"step {entry['step']}/{progress.total_steps}, loss {entry['loss']:.4f}, "
                f"training accuracy {entry['accuracy']:.2%}"
                + ("" if held is None else f", validation accuracy {held:.2%}")
            )

        try:
            run = training.train(name, out, seed, chosen, resume, overwrite, threads, watch)
        except KeyboardInterrupt:
            raise ZooError(f"Interrupted. Add --resume to go on with the run in {out}.") from None
    accuracy = scorer(zoo.load(out))(mnist.test_set())
    if as_json:
        print(json.dumps({"out": str(out), "seconds": run.seconds, "test_accuracy": accuracy}))
    else:
        print(
            f"Trained {name} in {run.seconds:.1f} s. Test accuracy {accuracy:.2%}. Saved in {out}"
        )


@app.command()
def export(
    name: Model,
    form: Annotated[str, Option("--format", help="keras, savedmodel, litert or onnx.")],
    out: Annotated[Path, Option(help="The file to write; a folder for savedmodel.")],
    int8: Annotated[bool, Option("--int8", help="Quantise; for litert.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace --out.")] = False,
) -> None:
    """Export a model. The file is kept only if it passes in its own runtime."""
    check = zoo.export(name, form, out, int8=int8, overwrite=overwrite)
    if int8:
        change = 100 * (check.accuracy - check.keras_accuracy)
        found = f"accuracy {check.accuracy:.2%}, a change of {change:+.2f} points from float"
    else:
        found = f"within {check.largest_difference:.1e} of Keras"
    print(f"Wrote {out}: {found}, on {check.images:,} test images.")


@app.command()
def ship(runs: Annotated[list[Path], Argument(help="Finished runs of seed 0.")]) -> None:
    """Make runs the weights that ship. This writes into the package."""
    from zoo import shipping

    for run in runs:
        print(f"Wrote {shipping.ship(Source.find(run)).weights.parent}")


def main() -> None:
    console.run(app)
