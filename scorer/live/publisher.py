"""The latest news on each topic, posted from any thread for every device to read."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Json = dict[str, Any]


class Publisher:
    """Keeps only the latest, so that a slow device skips news and holds nobody up."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._news: dict[str, Json] = {}
        self._listeners: list[Callable[[], object]] = []

    def post(self, topic: str, news: Json) -> None:
        with self._lock:
            if self._news.get(topic) == news:
                return
            self._news[topic] = news
            for listener in self._listeners:
                listener()

    def amend(self, topic: str, **fields: object) -> None:
        with self._lock:
            self.post(topic, self._news.get(topic, {}) | fields)

    def latest(self) -> dict[str, Json]:
        with self._lock:
            return dict(self._news)

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        """`listener` is called on the poster's thread, and must return at once."""
        with self._lock:
            self._listeners.append(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)
