"""PropBank and Chinese PropBank pointers into treebank trees, turned into spans in the manner of CoNLL-2005."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from srl_spark.corpora.columns import UTF8, blame, merge_adjacent, read_lines, spans_to_frame
from srl_spark.corpora.sentence import Frame, Sentence, Span
from srl_spark.corpora.treebank import Node, Tree, read_trees
from srl_spark.errors import SrlError

_LABELLED_POINTER = re.compile(r"(\d+:\d+(?:[*,;]\d+:\d+)*)-(\S+)")
_ROLE = re.compile(r"(ARG[\dA]|ARGM-[A-Z]{3})(-.*)?")


class Instance(NamedTuple):
    terminal: int
    roleset: str
    pointers: list[tuple[str, str]]
    """Each pointer with its label."""


class UnusableError(Exception):
    """A well-formed proposition that does not fit its tree. The message is the reason under which it is counted."""


def read_pointers(
    path: Path, tree_files: Sequence[Path], skipped: Counter[str], encoding: str = UTF8
) -> Iterator[Sentence]:
    """Every tree of `tree_files`, with its propositions from `path`. Files are matched by name, without folder."""
    instances = _read_instances(path, encoding)
    if not any(_document(file.name) in instances for file in tree_files):
        raise SrlError(f"{path} has no proposition for any of the tree files. Check `path`, `trees` and `files`.")
    for file in tree_files:
        document = _document(file.name)
        is_labelled = document in instances
        by_tree = instances.pop(document, {})
        for number, tree in enumerate(read_trees(file, encoding)):
            sentence = tree.to_sentence(f"{document}:{number}", document)
            sentence.all_predicates = is_labelled
            for instance in by_tree.pop(number, []):
                try:
                    sentence.frames.append(_to_frame(instance, tree))
                except UnusableError as reason:
                    skipped[str(reason)] += 1
                    sentence.all_predicates = False
            if sentence.words:
                yield sentence
        skipped["the file has no such tree"] += sum(map(len, by_tree.values()))
    skipped["its tree file is absent or not selected"] += sum(
        len(listed) for by_tree in instances.values() for listed in by_tree.values()
    )


def _document(file: str) -> str:
    return Path(file).name.partition(".")[0].lower()


def _read_instances(path: Path, encoding: str) -> dict[str, dict[int, list[Instance]]]:
    instances: dict[str, dict[int, list[Instance]]] = defaultdict(lambda: defaultdict(list))
    for place, line in read_lines(path, encoding):
        fields = line.split()
        with blame(place):
            if len(fields) < 7 or not (fields[1] + fields[2]).isdecimal():
                raise ValueError("expected file, sentence, terminal, tagger, roleset, inflection and pointers")
            pointers = []
            for text in fields[6:]:
                if not (parts := _LABELLED_POINTER.fullmatch(text)):
                    raise ValueError(f"{text!r} is not a pointer such as 0:1-ARG0")
                pointers.append((parts[1], parts[2].upper()))
        instances[_document(fields[0])][int(fields[1])].append(Instance(int(fields[2]), fields[4], pointers))
    return instances


def _to_frame(instance: Instance, tree: Tree) -> Frame:
    predicate = _node(tree, instance.terminal, 0)
    if predicate.start == predicate.end:
        raise UnusableError("the predicate is an empty element")
    spans = []
    for pointer, label in instance.pointers:
        if label == "REL":
            spans += _pointer_to_spans(tree, pointer, "V")
        elif role := _ROLE.fullmatch(label):
            spans += _pointer_to_spans(tree, pointer, role[1])
        elif not label.startswith("LINK"):
            raise UnusableError("a label is not a role")
    roleset = None if instance.roleset.endswith(".XX") else instance.roleset
    return spans_to_frame(predicate.start, roleset, spans)


def _pointer_to_spans(tree: Tree, pointer: str, role: str) -> list[Span]:
    """Traces vanish. A wh-phrase with an antecedent is `R-`; pieces that do not touch the first are `C-`."""
    nodes = [_node(tree, int(terminal), int(height)) for terminal, height in re.findall(r"(\d+):(\d+)", pointer)]
    filled = [node for node in nodes if node.start < node.end]
    own = [node for node in filled if "*" not in pointer or not _is_relative(node)] or filled
    pieces = merge_adjacent([(node.start, node.end) for node in own])
    return [
        *(Span(f"C-{role}" if index else role, *piece) for index, piece in enumerate(pieces)),
        *(Span(f"R-{role}", node.start, node.end) for node in filled if node not in own),
    ]


def _is_relative(node: Node) -> bool:
    """A pointer may name a wh-phrase or only its word."""
    phrase = node.parent if node.is_terminal and node.parent else node
    return phrase.label.startswith("WH") and (phrase.start, phrase.end) == (node.start, node.end)


def _node(tree: Tree, terminal: int, height: int) -> Node:
    node = tree.terminals[terminal] if terminal < len(tree.terminals) else None
    for _ in range(min(height, len(tree.nodes))):
        node = node.parent if node else None
    if node is None:
        raise UnusableError("a pointer lies outside the tree")
    return node
