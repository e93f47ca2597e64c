"""Builds the roleset inventory, and trains predicate detection and the choice of roleset."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from srl_spark.corpora.fetch import locate
from srl_spark.corpora.frame_files import Roleset, read_rolesets
from srl_spark.corpora.sentence import Frame
from srl_spark.linear.index import tabulate
from srl_spark.linear.model import LinearModel
from srl_spark.linear.symbols import symbol
from srl_spark.roles.arguments import PARTICLE
from srl_spark.roles.predicates import (
    PREDICATE_FIELDS,
    ROLESET_FIELDS,
    YES_NO,
    Inventory,
    Predicates,
    choose_rolesets,
    predicate_instances,
    roleset_instances,
    undecided,
)
from srl_spark.runner import Runner
from srl_spark.syntax.analysis import Analysis
from srl_spark.text.batch import Column, Kind
from srl_spark.training.config import Config
from srl_spark.training.corpus import Corpus
from srl_spark.training.fitting import DEV, Part, Problem, fit, jackknife

_ALIAS_KINDS = {"v": Kind.VERB, "n": Kind.NOUN, "j": Kind.ADJECTIVE}
_BARE_COUNT, _BARE_SHARE = 30, 0.05


class Gold(NamedTuple):
    """The corpus's frames in the order of their predicates, over the tokens of its one batch."""

    frames: list[Frame]
    tokens: np.ndarray
    sentences: np.ndarray
    folds: np.ndarray
    starts: np.ndarray
    """The first token of each frame's sentence."""

    def last(self, count: int) -> "Gold":
        return Gold(self.frames[-count:], *(array[-count:] for array in self[1:]))


def gold_frames(corpus: Corpus, analysis: Analysis) -> Gold:
    frames = [frame for sentence in corpus.sentences for frame in sentence.frames]
    sentences = np.repeat(np.arange(len(corpus.sentences)), [len(sentence.frames) for sentence in corpus.sentences])
    starts = analysis.batch.sentences[sentences]
    tokens = starts + np.array([frame.predicate for frame in frames], np.int64)
    return Gold(frames, tokens, sentences, corpus.folds[sentences], starts)


def train_predicates(
    config: Config, corpus: Corpus, analysis: Analysis, gold: Gold, run: Runner
) -> tuple[dict[str, Part], Predicates]:
    """The parts, and the gold predicates: with held-out predictions of their rolesets."""
    listed = list(read_rolesets(locate(Path(config.frame_files)))) if config.frame_files else []
    parts = {"inventory": _build_inventory(listed, gold, analysis.batch.columns)}
    inventory, predicates = Inventory.of(parts["inventory"]), undecided(gold.tokens)

    candidates = predicate_instances(inventory, analysis)
    complete = np.array([sentence.all_predicates for sentence in corpus.sentences])
    folds = np.repeat(np.where(complete, corpus.folds, DEV), np.diff(analysis.batch.sentences))[candidates.fields[:, 0]]
    targets = np.isin(candidates.fields[:, 0], gold.tokens).astype(np.int64)
    problem = Problem(config.predicates, PREDICATE_FIELDS, candidates, targets, YES_NO, folds)
    (parts["predicates"],) = fit("predicates", problem, run)

    senses = roleset_instances(inventory, analysis, gold.tokens)
    if config.rolesets and len(senses.fields):
        numbers = {name: number for number, name in enumerate(parts["inventory"]["names"].tolist())}
        wanted = np.array([numbers.get(frame.roleset, -1) for frame in gold.frames])
        frames = gold.tokens.searchsorted(senses.fields[:, 0])
        right = senses.fields[:, ROLESET_FIELDS.index("sense")] == wanted[frames]
        folds = np.where(np.isin(frames, frames[right]), gold.folds[frames], DEV)
        problem = Problem(config.rolesets, ROLESET_FIELDS, senses, right.astype(np.int64), YES_NO, folds)
        parts["rolesets"], scores = jackknife("rolesets", problem, run, LinearModel.probabilities)
        choose_rolesets(inventory, analysis, senses, scores[:, 1], predicates)
    return parts, predicates


def _build_inventory(listed: list[Roleset], gold: Gold, columns: np.ndarray) -> Part:
    senses: dict[int, dict[tuple[str, int], int]] = defaultdict(dict)
    for roleset in listed:
        for alias, pos in roleset.aliases:
            lemma, *particles = alias.replace(" ", "_").split("_")
            if pos in _ALIAS_KINDS:
                known, sense = senses[symbol(lemma)], (roleset.id, symbol(particles[0]) if particles else 0)
                known[sense] = known.get(sense, 0) | 1 << _ALIAS_KINDS[pos]
    training = [
        (frame, start) for frame, start, fold in zip(gold.frames, gold.starts, gold.folds, strict=True) if fold != DEV
    ]
    attested = Counter(_attested_sense(frame, columns[start:]) for frame, start in training)
    for (lemma_symbol, name, particle), count in attested.items():
        # Beside frame files, a pairing seen once is more likely a slip of the lemmatizer than a gap in them.
        if count >= (2 if listed or not name else 1):
            known = senses[lemma_symbol]
            if name:
                known.setdefault((name, particle), 0)

    names = ["", *sorted({name for known in senses.values() for name, _ in known})]
    numbers = {name: number for number, name in enumerate(names)}
    entries = []
    rows: list[tuple[int, int, int]] = []
    for known in senses.values():
        kinds = np.bitwise_or.reduce([0, *(bits for (_, particle), bits in known.items() if not particle)])
        entries.append((len(rows), len(rows) + len(known), kinds))
        rows += [(numbers[name], particle, bits) for (name, particle), bits in known.items()]
    by_name = {roleset.id: roleset for roleset in listed}
    return {
        **tabulate(np.array(list(senses), np.int64), np.array(entries, np.int32).reshape(-1, 3)),
        "senses": np.array(rows, np.int64).reshape(-1, 3),
        "rolesets": np.array([_facts(name, by_name.get(name)) for name in names], np.int64),
        "names": np.array(names),
        "bare": np.isin(names, _bare_rolesets(frame for frame, _ in training)),
    }


def _attested_sense(frame: Frame, columns: np.ndarray) -> tuple[int, str, int]:
    particles = [span.start for span in frame.arguments if span.label == PARTICLE and span.start > frame.predicate]
    particle = int(columns[particles[0], Column.word]) if particles else 0
    return int(columns[frame.predicate, Column.lemma]), frame.roleset or "", particle


def _facts(name: str, roleset: Roleset | None) -> tuple[int, int, int]:
    number = symbol(name.rpartition(".")[2])
    if roleset is None:
        return number, number, 0  # light verbs, whose number is LV, are not listed
    roles = " ".join(
        f"{role}{function}" for role, function in sorted(roleset.functions.items()) if role in ("0", "1", "2")
    )
    return number, symbol(roles), symbol(roleset.verb_class)


def _bare_rolesets(frames: Iterable[Frame]) -> list[str]:
    uses: dict[str, list[bool]] = defaultdict(list)
    for frame in frames:
        uses[frame.roleset or ""].append(bool(frame.arguments))
    return [name for name, full in uses.items() if name and len(full) >= _BARE_COUNT and np.mean(full) < _BARE_SHARE]
