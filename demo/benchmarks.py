"""The Benchmarks tab, and the figures beside the answer. All come from the reference results."""

import functools
from typing import Any

import pandas as pd

import zoo
from bench import REFERENCE, pictures, results, sweep_report, tables, views
from demo.menu import Menu
from zoo import mnist, runtimes

Json = dict[str, Any]
_MISREAD_SHOWN = 120


@functools.cache
def variants(menu: Menu) -> Json:
    """What the first screen needs."""
    reference = results.reference()
    listed = []
    for name in menu.names:
        variant = zoo.variant(name) if name in zoo.names() else None
        facts = reference.model(name) | (reference.leading(name) or {})
        if not variant:
            facts = results.describe_model(menu.source(name))
        shown = ("parameters", "accuracy", "accuracy_interval", "published_accuracy", "latency_us")
        listed.append(
            {
                "name": name,
                "year": variant and variant.year,
                "summary": variant.summary if variant else "A model added when this page started.",
                **{
                    key: facts.get(key) for key in (*shown, "images_per_second", "published_source")
                },
            }
        )
    return {
        "variants": listed,
        "default": menu.default,
        "machine": results.machine_in_words(reference.machine),
    }


@functools.cache
def overview() -> Json:
    reference = results.reference()
    leaders = views.leaders(reference)
    front = views.pareto_front([(row["latency_us"], 1 - row["accuracy"]) for row in leaders])
    return {
        "provenance": reference.provenance(),
        "runtime": runtimes.DEFAULT,
        "leaderboard": as_json(views.leaderboard(reference, reference.measured())),
        "points": [
            {
                "name": row["model"],
                "x": row["latency_us"],
                "y": 100 * (1 - row["accuracy"]),
                "front": (row["latency_us"], 1 - row["accuracy"]) in front,
            }
            for row in leaders
        ],
        "study": as_json(sweep_report.stored(REFERENCE / "study")),
    }


def download() -> str:
    return tables.csv(views.flat(results.reference()))


def details(menu: Menu, name: str) -> Json:
    source = menu.source(name)
    found: Json = {"history": source.run.history if source.run else []}
    if source.shipped and (row := results.reference().leading(name)):
        images, labels = mnist.test_set()
        misread = zip(row["misread"][:_MISREAD_SHOWN], row["misread_as"], strict=False)
        found |= {
            "confusion": as_json(views.by_digit(row)),
            "errors": len(row["misread"]),
            "misread": [
                {
                    "index": n,
                    "label": int(labels[n]),
                    "read": got,
                    "address": pictures.png_address(images[n]),
                }
                for n, got in misread
            ],
        }
    return found


def as_json(table: pd.DataFrame) -> Json:
    return {"columns": list(table.columns), "rows": table.map(str).to_numpy().tolist()}
