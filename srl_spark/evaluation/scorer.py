"""CoNLL-2005 scoring: an argument is right only with the exact role and all of its pieces."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from srl_spark.corpora.sentence import Extent, Frame, Sentence, Span, is_core
from srl_spark.evaluation.counts import Counts, Share

NONE = "-"


class Argument(NamedTuple):
    role: str
    score: float


class Proposition(NamedTuple):
    """A frame as it is scored. Extents count tokens or characters, the same on both sides."""

    roleset: str | None
    arguments: dict[tuple[Extent, ...], Argument]
    """Each argument under its pieces."""
    verb: tuple[Extent, ...]
    """The pieces of `V`: the predicate and its particles."""


Propositions = dict[Extent, Proposition]
"""Each proposition under its predicate's extent."""


def join_pieces(
    predicate: Extent, roleset: str | None, spans: Sequence[Span], scores: Sequence[float] | None = None
) -> Proposition:
    """`C-X` joins the nearest `X` before it, or else is an `X`. An argument has the score of its first piece."""
    verb = [predicate]
    joined: list[tuple[list[Extent], Argument]] = []
    latest = {"V": verb}
    for (label, start, end), score in zip(spans, scores or [1.0] * len(spans), strict=True):
        role = label.removeprefix("C-")
        if role == label or role not in latest:
            latest[role] = []
            joined.append((latest[role], Argument(role, score)))
        latest[role].append((start, end))
    return Proposition(roleset, {tuple(pieces): argument for pieces, argument in joined}, tuple(sorted(verb)))


def frames_to_propositions(frames: Iterable[Frame], words: Sequence[Extent]) -> Propositions:
    """`words` holds each word's extent."""
    propositions = {}
    for frame in frames:
        spans = [Span(role, words[start][0], words[end - 1][1]) for role, start, end in frame.arguments]
        propositions[words[frame.predicate]] = join_pieces(words[frame.predicate], frame.roleset, spans)
    return propositions


class Match(NamedTuple):
    """What gold and the system have at one predicate."""

    gold: Proposition | None
    predicted: Proposition | None
    tag: str | None = None
    """The gold POS tag of the word there."""

    def roles(self) -> Iterator[tuple[str, str, float]]:
        """The gold role, predicted role and score of each span that either side has; `NONE` for the other side."""
        gold, predicted = (side.arguments if side else {} for side in (self.gold, self.predicted))
        absent = Argument(NONE, 0.0)
        for pieces in gold | predicted:
            yield gold.get(pieces, absent).role, *predicted.get(pieces, absent)


def match_sentence(sentence: Sentence, words: Sequence[Extent], predicted: Propositions, spurious: bool) -> list[Match]:
    """Pair gold's propositions, placed at `words`, with the predicted ones. `spurious` keeps those that gold lacks.

    Whatever the sentence is no evidence against is left out.
    """
    gold = frames_to_propositions(sentence.frames, words)
    tags = {start: tag for (start, _), tag in zip(words, sentence.tags or [], strict=False)}
    scored = (lambda proposition: proposition) if sentence.all_roles else _core_only
    return [
        Match(scored(gold.get(extent)), scored(predicted.get(extent)), tags.get(extent[0]))
        for extent in (gold | predicted if spurious and sentence.all_predicates else gold)
    ]


def _core_only(proposition: Proposition | None) -> Proposition | None:
    if proposition is None:
        return None
    core = {pieces: argument for pieces, argument in proposition.arguments.items() if is_core(argument.role)}
    return proposition._replace(arguments=core)


@dataclass(frozen=True)
class Scores:
    """Micro-averaged counts, which add with `+`."""

    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each gold role was given each predicted role, on the same span."""
    verbs: Counts = field(default_factory=Counts)
    predicates: Counts = field(default_factory=Counts)
    perfect: Share = field(default_factory=Share)
    """The gold propositions with no excess or missed argument."""
    rolesets: Share = field(default_factory=Share)
    """Among the predicates that were found and have a roleset in gold."""

    @staticmethod
    def of(matches: Sequence[Match]) -> "Scores":
        roles = [[(gold, predicted) for gold, predicted, _ in match.roles()] for match in matches]
        found = [(match.gold, match.predicted) for match in matches if match.gold and match.predicted]
        gold_count = sum(match.gold is not None for match in matches)
        predicted_count = sum(match.predicted is not None for match in matches)
        verbs = sum(gold.verb == predicted.verb for gold, predicted in found)
        return Scores(
            Counter(pair for pairs in roles for pair in pairs),
            Counts(verbs, predicted_count - verbs, gold_count - verbs),
            Counts(len(found), predicted_count - len(found), gold_count - len(found)),
            Share.of(all(a == b for a, b in pairs) for pairs, match in zip(roles, matches, strict=True) if match.gold),
            Share.of(gold.roleset == predicted.roleset for gold, predicted in found if gold.roleset),
        )

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def roles(self) -> dict[str, Counts]:
        """By name, without `V`."""
        roles = {role: Counts() for role in sorted({role for pair in self.pairs for role in pair})}
        for (gold, predicted), count in self.pairs.items():
            if gold == predicted:
                roles[gold] += Counts(right=count)
            else:
                roles[gold] += Counts(missed=count)
                roles[predicted] += Counts(excess=count)
        roles.pop(NONE, None)
        return roles

    @property
    def overall(self) -> Counts:
        return sum(self.roles.values(), Counts())

    @property
    def overall_with_verbs(self) -> Counts:
        """As in the tables of Aziz, Rios and Specia (2011)."""
        return self.overall + self.verbs

    @property
    def outcomes(self) -> dict[str, int]:
        """Table 2 of Yang and Zong (2014): spans that are no argument, right, of the wrong role, and not found."""
        outcomes = dict.fromkeys(("false", "right", "error", "miss"), 0)
        for (gold, predicted), count in self.pairs.items():
            both = "right" if gold == predicted else "error"
            outcomes["false" if gold == NONE else "miss" if predicted == NONE else both] += count
        return outcomes

    @property
    def confusions(self) -> list[tuple[str, str, int]]:
        """Gold role, predicted role and count for right spans with a wrong role, commonest first."""
        pairs = self.pairs.most_common()
        return [(gold, other, count) for (gold, other), count in pairs if gold != other and NONE not in (gold, other)]


def match_frames(gold: Sequence[Sentence], predicted: Sequence[Sequence[Frame]]) -> list[list[Match]]:
    """Each sentence's matches. As in the official script, a predicate that gold lacks is ignored."""
    matches = []
    for sentence, frames in zip(gold, predicted, strict=True):
        words = [(position, position + 1) for position in range(len(sentence.words))]
        matches.append(match_sentence(sentence, words, frames_to_propositions(frames, words), spurious=False))
    return matches


def score_frames(gold: Sequence[Sentence], predicted: Sequence[Sequence[Frame]]) -> Scores:
    """Score each sentence's predicted frames: `.overall.f1` and `.roles["ARG0"].recall` are percentages."""
    return Scores.of([match for matches in match_frames(gold, predicted) for match in matches])
