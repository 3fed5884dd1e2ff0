"""The demo that most people write, `gr.Sketchpad` and `model.predict`, for `bench page` to time.

It is given every fair chance: our own small model, no button to press, and no progress display.
"""

import sys
from typing import Any

import gradio as gr
import keras
import numpy as np
from PIL import Image


def main(model_file: str) -> None:
    model = keras.saving.load_model(model_file)
    calls = 0

    def predict(drawing: dict[str, Any]) -> str:
        nonlocal calls
        calls += 1
        grey = Image.fromarray(drawing["composite"]).convert("L").resize((28, 28))
        scores = model.predict(1 - np.asarray(grey)[None, :, :, None] / 255, verbose=0)
        return f"{scores.argmax()} ({calls})"  # The count shows the benchmark that it is new.

    with gr.Blocks(analytics_enabled=False) as page:
        pad, answer = gr.Sketchpad(elem_id="pad"), gr.HTML(elem_id="answer")
        pad.change(predict, pad, answer, show_progress="hidden", trigger_mode="always_last")
    page.launch(theme=gr.themes.Base(font=["sans-serif"], font_mono=["monospace"]), ssr_mode=False)


if __name__ == "__main__":
    main(sys.argv[1])
