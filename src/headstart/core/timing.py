"""Logs how long each stage of a command takes."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)


@contextmanager
def logged_time(activity: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    log.info("%.2f s %s", time.perf_counter() - start, activity)
