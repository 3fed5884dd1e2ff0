"""Settings that must be in place before the dependencies load."""

import os
import platform
import sys
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Where the forms of a model that do not ship are kept. It is safe to delete."""
    return Path(os.environ.get("LENET_ZOO_CACHE") or platformdirs.user_cache_path("lenet-zoo"))


# No telemetry. OpenVINO and NNCF have no switch, but stay silent without this module.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
if platform.machine().lower() in ("x86_64", "amd64"):
    # TensorFlow leaves oneDNN off on some of these processors, and trains at half the speed.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
