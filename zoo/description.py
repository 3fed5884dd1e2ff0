"""A model in words and figures, for `show`."""

from collections.abc import Mapping
from typing import Any

from zoo import registry, sources
from zoo.recipe import Recipe
from zoo.sources import Source


def describe(name: str) -> tuple[dict[str, str], list[dict[str, str]]]:
    """Facts by heading, and a row for each layer."""
    variant = registry.variant(name) if name in registry.names() else None
    if variant and name not in sources.shipped_names():
        from zoo import graph, models

        run, layers = None, graph.describe(models.build(name))
    else:
        source = Source.find(name)
        run, layers = source.run, source.layers()

    facts = {"Model": name}
    if variant:
        facts |= {"What it is": variant.summary, "Origin": variant.origin}
        if published := variant.published:
            facts["Published accuracy"] = f"{published.accuracy:.2%} ({published.source})"
        facts |= {"Departures": variant.departures, "Recipe": _listed(variant.recipe.in_brief())}
    if run:
        facts["Recipe"] = _listed(Recipe(**run.recipe).in_brief())
        facts["Options"] = _listed(run.options)
        facts["Trained"] = (
            f"{run.variant} with seed {run.seed}, in {run.seconds:.0f} s "
            f"with --threads {run.threads} on {run.processor}"
        )
    facts["Parameters"] = f"{sum(layer['parameters'] for layer in layers):,}"
    facts["Multiply-adds"] = f"{sum(layer['multiply_adds'] for layer in layers):,}"
    rows = [
        {
            "layer": layer["name"],
            "kind": layer["kind"],
            "output": "x".join(map(str, layer["shape"])),
            "parameters": f"{layer['parameters']:,}",
            "multiply-adds": f"{layer['multiply_adds']:,}",
        }
        for layer in layers
    ]
    return {heading: fact for heading, fact in facts.items() if fact}, rows


def _listed(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())
