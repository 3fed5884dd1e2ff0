"""The models on offer. A visitor picks from these by name, and can never give a path."""

import functools
import threading
from collections import deque
from pathlib import Path
from weakref import WeakValueDictionary

import zoo
from zoo import registry, sources
from zoo.errors import UsageError
from zoo.sources import Source

_KEPT_LOADED = 8


class Menu:
    def __init__(self, own_models: list[str]) -> None:
        self._sources = {name: Source.find(name) for name in sources.shipped_names()}
        self._recent: deque[zoo.Classifier] = deque(maxlen=_KEPT_LOADED)
        self._loaded: WeakValueDictionary[str, zoo.Classifier] = WeakValueDictionary()
        self._lock = threading.Lock()
        added = [model if model in self._sources else self._add(model) for model in own_models]
        self.default = added[0] if added else registry.DEFAULT

    def _add(self, path: str) -> str:
        """Open it now, so that a bad file stops the launch. Visitors see its last name alone."""
        name = Path(path).resolve().name
        while name in self._sources:
            name += " (yours)"
        self._sources[name] = Source.find(path)
        self.classifier(name)
        return name

    @property
    def names(self) -> list[str]:
        return list(self._sources)

    def source(self, name: str) -> Source:
        if name not in self._sources:
            raise UsageError(f"There is no such variant. Choose from: {', '.join(self.names)}.")
        return self._sources[name]

    def classifier(self, name: str) -> zoo.Classifier:
        """Only the last few stay in memory, until someone asks for `everything`."""
        with self._lock:
            if (found := self._loaded.get(name)) is None:
                found = self._loaded[name] = zoo.Classifier(self.source(name))
                self._recent.append(found)
            return found

    @functools.cached_property
    def everything(self) -> dict[str, zoo.Classifier]:
        return {name: self.classifier(name) for name in self.names}
