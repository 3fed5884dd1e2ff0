"""Checking a user's settings, and sorting them into the builder's and the recipe's."""

import dataclasses
import inspect
import re
import typing
from collections.abc import Iterable, Mapping
from typing import Any

import pydantic

from zoo.errors import UsageError
from zoo.recipe import Recipe
from zoo.registry import Variant


def parse(assignments: Iterable[str]) -> dict[str, str]:
    """Split each KEY=VALUE of a command line."""
    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(f"A setting is written KEY=VALUE, not {assignment!r}.")
        if key.strip() in settings:
            raise UsageError(f"{key} is set twice.")
        settings[key.strip()] = value.strip()
    return settings


def builder_options(variant: Variant, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Every option of the variant's builder, with `settings` checked and applied."""
    defaults, types = _builder_signature(variant)
    return {**defaults, **variant.options, **_checked(settings, types, variant)}


def apply(variant: Variant, settings: Mapping[str, Any]) -> tuple[dict[str, Any], Recipe]:
    """The builder's options and the recipe, with `settings` checked and applied."""
    _, option_types = _builder_signature(variant)
    recipe_types = typing.get_type_hints(Recipe, include_extras=True)
    changes = _checked(settings, option_types | recipe_types, variant)
    options = {key: changes.pop(key) for key in list(changes) if key not in recipe_types}
    if "epochs" in changes:
        if changes.get("steps"):
            raise UsageError("Set steps or epochs, not both.")
        changes["steps"] = None
    return builder_options(variant, options), dataclasses.replace(variant.recipe, **changes)


def _builder_signature(variant: Variant) -> tuple[dict[str, Any], dict[str, Any]]:
    parameters = inspect.signature(variant.resolve_builder(), eval_str=True).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
    types = {
        p.name: type(defaults.get(p.name, "")) if p.annotation is p.empty else p.annotation
        for p in parameters
    }
    return defaults, types


def _checked(
    settings: Mapping[str, Any], types: Mapping[str, Any], variant: Variant
) -> dict[str, Any]:
    checked = {}
    for key, value in settings.items():
        if key not in types:
            raise UsageError(
                f"{variant.name} has no setting {key!r}. Choose from: {', '.join(types)}."
            )
        given = value
        if isinstance(value, str) and typing.get_origin(types[key]) is tuple:
            given = re.findall(r"[^\s,\[\]()]+", value)
        config = pydantic.ConfigDict(allow_inf_nan=False)
        try:
            checked[key] = pydantic.TypeAdapter(types[key], config=config).validate_python(given)
        except pydantic.ValidationError as error:
            reason = error.errors()[0]["msg"].replace("Input", "it", 1)
            raise UsageError(f"{key} cannot be {value!r}: {reason}.") from error
    return checked
