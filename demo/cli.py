"""`python app.py`, or `lenet-demo`."""

import gc
from typing import Annotated

import typer

from zoo import console

app = console.application("Serve the page.")


@app.command()
def serve(
    models: Annotated[
        list[str] | None, typer.Argument(help="Runs or .keras files to offer beside the variants.")
    ] = None,
) -> None:
    """Serve the page. GRADIO_SERVER_NAME and GRADIO_SERVER_PORT say where."""
    # Nearly all that the imports make lives on, so looking for garbage in it only delays the start.
    gc.disable()
    from demo import page
    from demo.menu import Menu

    launched = page.launch(Menu(models or []))
    gc.freeze()
    gc.enable()
    launched.block_thread()


def main() -> None:
    console.run(app)
