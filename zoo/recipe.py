"""How a variant is trained, as plain data. `docs/training.md` explains each setting."""

import math
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Le, Lt

Count = Annotated[int, Gt(0)]
Amount = Annotated[float, Ge(0)]
Positive = Annotated[float, Gt(0)]
Share = Annotated[float, Ge(0), Lt(1)]
Pool = Annotated[int, Ge(0), Le(2_000_000)]


@dataclass(frozen=True)
class Recipe:
    optimizer: Literal["adam", "muon", "sgd"] = "adam"
    rate: Positive = 1e-3
    schedule: Literal["constant", "one_cycle", "inverse"] = "constant"
    batch: Annotated[int, Gt(0), Le(10_000)] = 128
    epochs: Positive = 10
    steps: Count | None = None  # Where given, it overrules `epochs`.
    loss: Literal["mean", "summed", "squared", "discriminative"] = "mean"
    holdout: Literal["first", "last", "none"] = "first"

    momentum: Share = 0.9
    epsilon: Positive = 1e-7
    weight_decay: Amount = 0.0
    l2: Amount = 0.0
    bias_rate: Positive = 1.0
    smoothing: Share = 0.0
    sharpness: Positive = 1.0
    batch_norm: bool = False
    precision: Literal["float32", "bfloat16"] = "float32"

    shift: Amount = 0.0
    scale: Share = 0.0
    squeeze: Share = 0.0
    shear: Amount = 0.0
    rotate: Amount = 0.0
    elastic: Amount = 0.0
    taper: Share = 0.0
    pen_digits: Pool = 0
    tracings: Annotated[int, Ge(0), Le(30)] = 0
    scribbles: Pool = 0

    log_every: Count = 100

    def total_steps(self, examples: int) -> int:
        return self.steps or math.ceil(self.epochs * examples / self.batch)

    def in_brief(self) -> dict[str, Any]:
        """The main settings, and the others where they differ from the defaults."""
        main = {"optimizer", "rate", "batch", "loss", "steps" if self.steps else "epochs"}
        defaults = asdict(Recipe())
        return {k: v for k, v in asdict(self).items() if k in main or v != defaults[k]}
