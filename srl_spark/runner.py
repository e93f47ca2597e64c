"""How training hands out independent tasks, without knowing whether Spark runs them."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Runner(Protocol):
    def __call__(self, description: str, tasks: Sequence[Callable[[], Result]]) -> list[Result]: ...


def run_here(description: str, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """The runner for work that is itself a task."""
    return [task() for task in tasks]
