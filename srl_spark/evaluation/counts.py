"""Small addable counts. Precision, recall, F1 and accuracy are percentages, and 0 where nothing was counted."""

from collections.abc import Iterable, Set
from dataclasses import asdict, dataclass


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass(frozen=True)
class Counts:
    right: int = 0
    excess: int = 0
    missed: int = 0

    @staticmethod
    def of(gold: Set[object], predicted: Set[object]) -> "Counts":
        right = len(gold & predicted)
        return Counts(right, len(predicted) - right, len(gold) - right)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.right + other.right, self.excess + other.excess, self.missed + other.missed)

    @property
    def precision(self) -> float:
        return percent(self.right, self.right + self.excess)

    @property
    def recall(self) -> float:
        return percent(self.right, self.right + self.missed)

    @property
    def f1(self) -> float:
        return percent(2 * self.right, 2 * self.right + self.excess + self.missed)

    def to_json(self) -> dict[str, float]:
        return asdict(self) | {name: round(getattr(self, name), 2) for name in ("precision", "recall", "f1")}


@dataclass(frozen=True)
class Share:
    right: int = 0
    total: int = 0

    @staticmethod
    def of(outcomes: Iterable[bool]) -> "Share":
        listed = list(outcomes)
        return Share(sum(listed), len(listed))

    def __add__(self, other: "Share") -> "Share":
        return Share(self.right + other.right, self.total + other.total)

    @property
    def accuracy(self) -> float:
        return percent(self.right, self.total)

    def to_json(self) -> dict[str, float]:
        return asdict(self) | {"accuracy": round(self.accuracy, 2)}
