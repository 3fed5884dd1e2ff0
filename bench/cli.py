"""`python -m bench`, or `lenet-bench`. Each command imports what it needs, to start quickly."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import zoo
from zoo import console, files, runtimes, sources
from zoo.errors import UsageError, ZooError

app = console.application("Score, time and compare the LeNet variants.")

Out = Annotated[Path, Option(file_okay=False, help="The folder for the results.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the results in --out.")]


def _claim(file: Path, overwrite: bool) -> None:
    if file.exists() and not overwrite:
        raise UsageError(f"{file} exists. Choose another --out, or add --overwrite.")
    file.parent.mkdir(parents=True, exist_ok=True)


@app.command()
def run(
    out: Out,
    models: Annotated[list[str] | None, Argument(help="Names, runs or .keras files.")] = None,
    runtime: Annotated[list[str] | None, Option(help=", ".join(runtimes.RUNTIMES))] = None,
    full: Annotated[bool, Option("--full", help="Every variant in every runtime.")] = False,
    brief: Annotated[bool, Option("--brief", help="Fewer rounds, no spoiled images.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Score models on the 10,000 test images, and time them.

    With no names: every variant in Keras and LiteRT, and lenet5_relu in every runtime.
    """
    from bench import measure, report, results, tables, views

    plan = measure.grid(models or [], runtime or [], full)
    _claim(out / results.FILE, overwrite)
    effort = measure.BRIEF if brief else measure.THOROUGH if full or models else measure.QUICK
    total = sum(map(len, plan.values()))
    with console.progress_bar() as bar:
        task = bar.add_task("", total=total, completed=-1)

        def announce(row: str) -> None:
            bar.update(task, description=row, advance=1)
            if bar.disable:
                console.errors.print(f"[{bar.tasks[0].completed + 1:.0f}/{total}] {row}")

        try:
            for found in measure.measure(plan, effort, announce):
                report.write_tables(found, out)
        except KeyboardInterrupt:
            raise ZooError(f"Interrupted. The finished rows are in {out}.") from None
    report.write_html(found, out)
    if found.measured():
        print(tables.markdown(views.leaderboard(found, found.measured())))
    for warning in found.warnings:
        console.errors.print(f"Noisy: {warning}")
    for row in found.rows:
        if row["status"] != "ok":
            console.errors.print("{model} in {runtime} {status}: {message}".format(**row))
    console.errors.print(f"Wrote results.json, results.csv, results.md and report.html in {out}")
    raise typer.Exit(int(any(row["status"] == "failed" for row in found.rows)))


@app.command()
def compare(
    first: Annotated[str, Argument(help='A model, or a stored run; "reference" is ours.')],
    second: str,
    tolerance: Annotated[float, Option(min=0, help="The least change in time that counts.")] = 0.2,
) -> None:
    """Compare two models, or two stored runs. Exits with 1 if the second run is worse."""
    from bench import compare as comparing

    verdict = comparing.compare(first, second, tolerance)
    print(verdict.text)
    raise typer.Exit(int(verdict.worse))


@app.command()
def handwriting(
    data: Annotated[list[Path], Argument(exists=True, help="Labelled folders, or strokes files.")],
    out: Out,
    model: Annotated[list[str] | None, Option(help="Every variant unless given.")] = None,
    numbers: Annotated[
        int | None, Option(min=2, max=30, help="Also score numbers this long, and touching pairs.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Score models on labelled pictures, and draw a sheet of the first model's mistakes."""
    from bench import handwriting as scoring
    from bench import samples

    names = model or [zoo.registry.DEFAULT, *sources.shipped_names()]
    classifiers = [zoo.Classifier(name) for name in dict.fromkeys(names)]
    sets = samples.named_sets(data, numbers)
    _claim(out / scoring.FILE, overwrite)
    scored = [scoring.evaluate(name, pictures, classifiers, out) for name, pictures in sets.items()]
    print(scoring.write([row for rows, _ in scored for row in rows], out))
    raise typer.Exit(int(any(unopened for _, unopened in scored)))


@app.command()
def photos(out: Out, count: Annotated[int, Option(min=1)] = 700, seed: int = 0) -> None:
    """Make labelled test photos from MNIST's digits and generated paper."""
    from PIL import Image

    from bench import photos as making

    with console.progress_bar() as bar:
        for name, pixels in bar.track(making.photos(count, seed), count, description="Photos"):
            with files.whole(out / f"{name}.jpg") as draft:
                Image.fromarray(pixels).save(draft, quality=85)


@app.command()
def sweep(
    names: Annotated[list[str], Argument(help="Variants.")],
    out: Out,
    seeds: Annotated[int, Option(min=1, help="Seeds 0 to N - 1.")] = 3,
    grid: Annotated[list[str] | None, Option("--set", metavar="KEY=V1,V2")] = None,
    each: Annotated[bool, Option("--each", help="Change one setting at a time.")] = False,
    scheduler: Annotated[str | None, Option(help="A Dask scheduler's address.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Local trials at once.")] = None,
) -> None:
    """Train variants over seeds and settings. Run it again to resume, or to add to it."""
    from bench import sweep as sweeping
    from bench import sweep_report
    from zoo import settings

    planned = sweeping.plan(names, settings.parse(grid or []), seeds, each)
    try:
        failed = sweeping.sweep(planned, out, scheduler, jobs)
    except KeyboardInterrupt:
        raise ZooError("Interrupted. The same command goes on from here.") from None
    if outcomes := sweeping.outcomes(out):
        print(sweep_report.write(outcomes, out))
    raise typer.Exit(int(bool(failed)))


@app.command()
def race(out: Out, seeds: Annotated[int, Option(min=1)] = 3, overwrite: Overwrite = False) -> None:
    """Time lenet_fast and keras_convnet to 99% test accuracy."""
    from bench import race as racing
    from bench import tables

    _claim(out / racing.FILE, overwrite)
    found = racing.race(seeds)
    files.write_json(out / racing.FILE, found, racing.FORMAT)
    print(tables.markdown(racing.readable(found["rows"])))


@app.command()
def page(out: Out, rounds: Annotated[int, Option(min=1)] = 5, overwrite: Overwrite = False) -> None:
    """Time the page beside the usual demo, in Chromium. Needs Playwright."""
    from bench import crowd, tables
    from bench import page as paging

    _claim(out / paging.FILE, overwrite)
    found = paging.measure(rounds)
    files.write_json(out / paging.FILE, found, paging.FORMAT)
    print(
        *map(tables.markdown, (paging.readable(found), crowd.readable(found["crowd"]))), sep="\n\n"
    )


@app.command()
def docs() -> None:
    """Rewrite the generated figures in the checkout's README and docs, from the reference."""
    from bench import docs as documents

    for path in documents.refresh():
        print(f"Rewrote {path}")


def main() -> None:
    console.run(app)
