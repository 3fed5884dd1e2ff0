"""Laying the page out, and launching it."""

import os

import gradio as gr
from starlette.middleware import Middleware

from demo import api, benchmarks, draw, messages
from demo.limits import BodyLimit
from demo.menu import Menu
from demo.routes import STATIC, routes
from zoo.reading.decode import MOST_BYTES

_TABS = {"Draw": "draw", "Compare": "compare", "Look inside": "inside", "Benchmarks": "benchmarks"}
_UPLOADS_SWEPT_EVERY, _UPLOADS_KEPT_FOR = 10, 60  # Seconds.


def build(menu: Menu) -> gr.Blocks:
    with gr.Blocks(
        title="LeNet Zoo",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(_UPLOADS_SWEPT_EVERY, _UPLOADS_KEPT_FOR),
    ) as page:
        with gr.Row(elem_id="columns"):
            with gr.Column(scale=5, min_width=300, elem_id="left"):
                _panel("pad")
            with gr.Column(scale=6, min_width=300, elem_id="right"), gr.Tabs():
                for title, module in _TABS.items():
                    with gr.Tab(title):
                        _panel(module)
        api.add_predict(menu)
    return page.queue(max_size=64, api_open=False)


def _panel(name: str) -> None:
    """Constant markup, which `static/NAME.js` fills in. Gradio would evaluate any value in it."""
    module = f"window.gradio_config.root + '/zoo/static/{name}.js'"
    gr.HTML(
        html_template=(STATIC / f"{name}.html").read_text(encoding="utf-8"),
        js_on_load=f"import({module}).then((panel) => panel.mount(element));",
        apply_default_css=False,
        elem_classes="zoo",
    )


def launch(menu: Menu) -> gr.Blocks:
    # The first stroke should find the model loaded and the code warm.
    draw.read_strokes(menu, messages.Drawing(variant=menu.default, strokes=[[(9, 9), (9, 99)]]))
    if os.environ.get("SPACES_ZERO_GPU"):
        import spaces

        spaces.GPU(lambda: None)  # ZeroGPU starts only if some function asks for one.
    benchmarks.variants(menu)
    page = build(menu)
    page.launch(
        # The default theme fetches its fonts from another site.
        theme=gr.themes.Base(
            font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
        ),
        # Not as `css`, which Gradio rewrites and strips of the rules that it does not know.
        head=f"<style>{(STATIC / 'page.css').read_text(encoding='utf-8')}</style>",
        app_kwargs={"routes": routes(menu), "middleware": [Middleware(BodyLimit)]},
        max_file_size=MOST_BYTES,
        state_session_capacity=256,
        footer_links=["api"],
        show_error=True,
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        share=False,
        pwa=False,
        prevent_thread_lock=True,
    )
    return page
