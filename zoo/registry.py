"""The only list of models. Records are plain data, so listing them needs no TensorFlow."""

import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from zoo.errors import UsageError
from zoo.recipe import Recipe

if TYPE_CHECKING:
    import keras

Builder = Callable[..., "keras.Model"]

DEFAULT = "lenet_sketch"


@dataclass(frozen=True)
class Published:
    accuracy: float
    source: str


@dataclass(frozen=True)
class Variant:
    name: str
    builder: Builder | str  # "module:function" is imported when it is first called.
    recipe: Recipe = field(default_factory=Recipe)
    options: Mapping[str, Any] = field(default_factory=dict)
    summary: str = ""
    origin: str = ""
    year: int | None = None
    parameters: int | None = None
    published: Published | None = None
    departures: str = ""

    def resolve_builder(self) -> Builder:
        return pkgutil.resolve_name(self.builder) if isinstance(self.builder, str) else self.builder


_VARIANTS: dict[str, Variant] = {}


def register(variant: Variant) -> Variant:
    """Add a variant, so that its name works in `build`, `train` and the commands."""
    if not re.fullmatch(r"\w+", variant.name):
        raise UsageError(f"{variant.name!r} cannot be a name: use letters, digits and underscores.")
    if variant.name in _VARIANTS:
        raise UsageError(f"There is already a variant named {variant.name!r}.")
    _VARIANTS[variant.name] = variant
    return variant


def names() -> list[str]:
    """Every variant, in order of history."""
    return sorted(_VARIANTS, key=lambda name: _VARIANTS[name].year or 9999)


def variant(name: str) -> Variant:
    if name not in _VARIANTS:
        raise UsageError(f"There is no variant {name!r}. Choose from: {', '.join(names())}.")
    return _VARIANTS[name]
