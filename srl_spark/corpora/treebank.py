"""Bracketed trees: the Penn Treebank's `.mrg` files, and the Chinese Treebank's `.fid` files with their SGML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from srl_spark.corpora.columns import UTF8, read_lines, unescape
from srl_spark.corpora.sentence import Sentence, Span
from srl_spark.errors import SrlError

_TOKEN = re.compile(r"[()]|[^()\s]+")


@dataclass(eq=False)
class Node:
    """`start` and `end` count words, so they are equal for an empty element."""

    parent: "Node | None"
    start: int
    end: int = 0
    label: str = ""
    is_terminal: bool = False


@dataclass
class Tree:
    words: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    """Parents before children."""
    terminals: list[Node] = field(default_factory=list)
    """The POS nodes, empty elements included."""

    def to_sentence(self, name: str, document: str) -> Sentence:
        filled = [node for node in self.nodes if node.start < node.end]
        return Sentence(
            self.words,
            name,
            document,
            tags=[node.label for node in filled if node.is_terminal],
            phrases=[Span(node.label or "TOP", node.start, node.end) for node in filled if not node.is_terminal],
        )


def read_trees(path: Path, encoding: str = UTF8) -> Iterator[Tree]:
    """Each top-level tree. Markup lines, and any other text between trees, are passed over."""
    tree, node, opened = Tree(), None, ""
    for place, line in read_lines(path, encoding):
        for token in () if line.startswith("<") else _TOKEN.findall(line):
            if token == "(":
                opened = opened if node else place
                tree.nodes.append(node := Node(node, len(tree.words)))
            elif token != ")":
                if node:
                    _add_symbol(tree, node, token, place)
            elif node is None:
                raise SrlError(f"{place}: a bracket closes nothing. Correct the file.")
            else:
                node.end = len(tree.words)
                if (node := node.parent) is None:
                    yield tree
                    tree = Tree()
    if node:
        raise SrlError(f"{opened}: the tree that starts here is never closed. Correct the file.")


def _add_symbol(tree: Tree, node: Node, symbol: str, place: str) -> None:
    """A node's first symbol is its label, and its second the word."""
    if node is not tree.nodes[-1] or node.is_terminal:
        raise SrlError(f"{place}: {symbol!r} has no POS tag of its own. Correct the file.")
    if not node.label:
        node.label = re.split(r"[-=|]", symbol)[0] or symbol  # no function tags, but -NONE- stays whole
        return
    node.is_terminal = True
    tree.terminals.append(node)
    if node.label != "-NONE-":
        tree.words.append(unescape(symbol))
