"""`/predict`, the one public endpoint."""

from pathlib import Path
from typing import Any

import gradio as gr
from gradio_client.utils import is_http_url_like

from demo.menu import Menu
from zoo.errors import UsageError, ZooError
from zoo.reading.decode import decode
from zoo.reading.finder import find_in_pixels


def add_predict(menu: Menu) -> None:
    """Call it inside the page's `gr.Blocks`."""

    def predict(image: str | None, variant: str) -> dict[str, Any]:
        """Read the digits in an image. The result is what `zoo predict --json` prints."""
        try:
            classifier = menu.classifier(variant or menu.default)
        except UsageError as error:
            raise gr.Error(str(error), print_exception=False) from None
        if not image:
            raise gr.Error("Upload an image.", print_exception=False)
        name = Path(image).name
        try:
            reading = classifier.read_found(find_in_pixels(decode(image, name)))
        except ZooError as error:
            return {"file": name, "error": str(error)}
        return {"file": name, **reading.as_json()}

    # A file, since gr.Image would decode it first, and in its own way.
    image = _uploads_only(gr.File(label="Image", visible=False))
    variant = _uploads_only(gr.Textbox(menu.default, label="Variant", visible=False))
    gr.Button(visible=False).click(
        predict,
        [image, variant],
        gr.JSON(label="Reading", visible=False),
        api_name="predict",
        concurrency_limit=2,
    )


def _uploads_only(component: Any) -> Any:
    """Gradio would download any value that is shaped like a file and holds an address."""
    keep = component.async_move_resource_to_block_cache

    async def refuse_addresses(path: str) -> str | None:
        if is_http_url_like(path):
            raise gr.Error(
                "Upload the image itself. This server fetches no addresses.", print_exception=False
            )
        kept: str | None = await keep(path)
        return kept

    component.async_move_resource_to_block_cache = refuse_addresses
    return component
