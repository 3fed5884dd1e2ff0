"""The Gradio page.

Gradio lays the page out and serves `/predict`. The pad and the tabs are JavaScript modules in
`static`, and ask the routes in `routes` for what they show: a stroke is then one small request,
with no queue to join and no file on disk.
"""

import zoo  # noqa: F401  It turns telemetry off, before Gradio loads.
