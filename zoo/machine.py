"""What a stored result says of the machine and the software that made it."""

import functools
import os
import platform
from importlib import metadata

import psutil


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return psutil.cpu_count(logical=False) or 1


@functools.cache
def processor() -> str:
    import cpuinfo

    info = cpuinfo.get_cpu_info()
    name = info.get("brand_raw", platform.machine())
    known = ("avx2", "avx512f", "avx512_vnni", "avx512_bf16", "amx_int8", "asimd", "asimddp")
    flags = ", ".join(flag for flag in known if flag in info.get("flags", ()))
    return f"{name}, family {info.get('family', '?')} ({flags or platform.machine()})"


def versions(*packages: str) -> dict[str, str]:
    """The versions of Python and of those `packages` that are installed."""
    installed = {
        name: found.version for name in packages for found in metadata.distributions(name=name)
    }
    return {"python": platform.python_version(), **installed}


def has(feature: str) -> bool:
    return feature in processor()
