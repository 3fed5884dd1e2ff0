"""Scoring and timing the variants, and the tables and plots of what was found."""

from pathlib import Path

import zoo  # noqa: F401  It turns telemetry off, before anything else loads.

REFERENCE = Path(__file__).parent / "reference"
