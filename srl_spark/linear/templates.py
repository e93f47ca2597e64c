"""Feature templates as data, and their one expansion into keys (Aziz et al., section 3.4).

A model sees *instances* in sequences. An instance is a row of integer *fields*, some of which point at tokens; a
token is a row of integer *columns*. A template joins up to four atoms:

    distance              a field
    head.lemma            a column of the token that a field points at
    lemma                 a column of the token that the first field points at
    head.lemma[-1]        the same of the previous instance in the sequence
    head.similar*         a bag: one feature for each of `similar0`, `similar1`, ..., all sharing their weights
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from srl_spark.errors import SrlError
from srl_spark.linear.index import floor_position
from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.symbols import NOTHING, combine, symbol

MAX_ATOMS = 4
BLOCK = 64
_ATOM = re.compile(r"(?:(\w+)\.)?(\w+)(\*)?(?:\[([-+]?\d+)\])?")


class Instances(NamedTuple):
    columns: np.ndarray
    """int64 (tokens, columns)"""
    fields: np.ndarray
    """int64 (instances, fields); a field that points at no token holds -1."""
    offsets: np.ndarray
    """int64 (sequences + 1); may be empty if no template looks along a sequence."""


def runs(offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """Cut the items that `offsets` delimit into runs of at most `size` units, or of one item where that is larger."""
    first = 0
    while first < len(offsets) - 1:
        last = max(int(offsets.searchsorted(offsets[first] + size, "right")) - 1, first + 1)
        yield first, last
        first = last


class Templates(NamedTuple):
    places: np.ndarray
    """int64 (places, 2): offset in the sequence, field."""
    atoms: np.ndarray
    """int64 (atoms, 3): place, column or -1, salt."""
    members: np.ndarray
    """uint16 (templates, 4): indices into `atoms` from 1, padded with 0."""
    bags: np.ndarray
    """bool (templates): whether the first member is from a bag."""


class Block(NamedTuple):
    """Scratch for up to `BLOCK` instances, which run along the last axis."""

    bounds: np.ndarray
    places: np.ndarray
    values: np.ndarray
    keys: np.ndarray
    slots: np.ndarray


def compile_templates(templates: Sequence[str], fields: Sequence[str], columns: Sequence[str]) -> Templates:
    atoms: dict[tuple[int, int, int, int], int] = {}
    members, bags = [], []
    for template in templates:
        names = sorted(template.split(), key=lambda name: "*" not in name)
        if len(names) > MAX_ATOMS or template.count("*") > 1:
            raise SrlError(f"The template {template!r} is too long. Use at most {MAX_ATOMS} atoms and one bag.")
        choices = [[atoms.setdefault(a, len(atoms) + 1) for a in _atoms(name, fields, columns)] for name in names]
        for first in choices[0] if choices else [0]:  # the empty template is the bias
            row = [first, *(choice[0] for choice in choices[1:])]
            members.append(row + [0] * (MAX_ATOMS - len(row)))
            bags.append("*" in template)
    places = list(dict.fromkeys(atom[:2] for atom in atoms))
    return Templates(
        np.array(places, np.int64).reshape(-1, 2),
        np.array([(places.index(atom[:2]), *atom[2:]) for atom in atoms], np.int64).reshape(-1, 3),
        np.array(members, np.uint16),
        np.array(bags),
    )


def _atoms(name: str, fields: Sequence[str], columns: Sequence[str]) -> list[tuple[int, int, int, int]]:
    if match := _ATOM.fullmatch(name):
        field, value, bag, offset = match.groups(default="")
        if not field and value in fields:
            return [(int(offset or 0), fields.index(value), -1, symbol(name))]
        found = [i for i, column in enumerate(columns) if (column.rstrip("0123456789") if bag else column) == value]
        if found and (not field or field in fields):
            return [(int(offset or 0), fields.index(field) if field else 0, column, symbol(name)) for column in found]
    raise SrlError(f"Unknown atom {name!r} in a template. Fields: {', '.join(fields)}. Columns: {', '.join(columns)}.")


def make_block(templates: Templates) -> Block:
    return Block(
        np.zeros((2, BLOCK), np.int64),
        np.empty((len(templates.places), BLOCK), np.int64),
        np.zeros((len(templates.atoms) + 1, BLOCK), np.int64),
        np.empty((len(templates.members), BLOCK), np.int64),
        np.empty((len(templates.members), BLOCK), np.uint32),
    )


@helper
def expand(templates: Templates, instances: Instances, first: int, count: int, block: Block) -> None:
    """Write the keys of `count` instances from `first` on. Each loop runs along the instances, so it vectorises."""
    columns, fields, offsets = instances
    if len(offsets):
        sequence = floor_position(offsets, first)
        for row in range(count):
            while offsets[sequence + 1] <= first + row:
                sequence += 1
            block.bounds[0, row], block.bounds[1, row] = offsets[sequence], offsets[sequence + 1]
    for place in range(len(templates.places)):
        offset, field, found = templates.places[place, 0], np.uint64(templates.places[place, 1]), block.places[place]
        for row in range(count):
            other = first + row + offset
            inside = (offset == 0) | ((block.bounds[0, row] <= other) & (other < block.bounds[1, row]))
            found[row] = fields[np.uint64(other * inside), field] | (inside - 1)
    for atom in range(len(templates.atoms)):
        source, values = block.places[templates.atoms[atom, 0]], block.values[atom + 1]
        column, salt = templates.atoms[atom, 1], templates.atoms[atom, 2]
        if column >= 0:
            for row in range(count):
                absent = source[row] >> 63
                values[row] = columns[np.uint64(source[row] & ~absent), np.uint64(column)] | absent
            for row in range(count):
                values[row] = combine(salt, values[row])
        else:
            for row in range(count):
                values[row] = combine(salt, source[row])
    for template in range(len(templates.members)):
        members, keys, table = templates.members[template], block.keys[template], block.values
        one, two, three, four = table[members[0]], table[members[1]], table[members[2]], table[members[3]]
        for row in range(count):
            keys[row] = 1 + one[row] + two[row] + three[row] + four[row]


@compiled
def _expand_all(templates: Templates, instances: Instances, block: Block, keys: np.ndarray) -> None:
    for first in range(0, len(keys), BLOCK):
        count = min(BLOCK, len(keys) - first)
        expand(templates, instances, first, count, block)
        for template in range(len(templates.members)):
            atom = templates.members[template, 0]
            for row in range(count):
                empty = templates.bags[template] and block.values[atom, row] == combine(templates.atoms[atom - 1, 2], 0)
                keys[first + row, template] = NOTHING if empty else block.keys[template, row]


def training_keys(templates: Templates, instances: Instances) -> np.ndarray:
    """int64 (instances, templates). An empty place in a bag is `NOTHING`, and so never gets a weight."""
    keys = np.empty((len(instances.fields), len(templates.members)), np.int64)
    _expand_all(templates, instances, make_block(templates), keys)
    return keys
