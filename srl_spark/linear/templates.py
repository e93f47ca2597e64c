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
from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.symbols import NOTHING, combine, symbol

MAX_ATOMS = 4
_ATOM = re.compile(r"(?:(\w+)\.)?(\w+)(\*)?(?:\[([-+]?\d+)\])?")


class Instances(NamedTuple):
    columns: np.ndarray
    """int64 (tokens, columns)"""
    fields: np.ndarray
    """int64 (instances, fields); a field that points at no token holds -1."""
    offsets: np.ndarray
    """int64 (sequences + 1)"""


def runs(offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """Cut the items that `offsets` delimit into runs of at most `size` units, or of one item where that is larger."""
    first = 0
    while first < len(offsets) - 1:
        last = max(int(offsets.searchsorted(offsets[first] + size, "right")) - 1, first + 1)
        yield first, last
        first = last


class Templates(NamedTuple):
    atoms: np.ndarray
    """int64 (atoms, 4): offset in the sequence, field, column or -1, salt."""
    members: np.ndarray
    """uint16 (templates, 4): indices into `atoms` from 1, padded with 0."""
    bags: np.ndarray
    """bool (templates): whether the first member is from a bag."""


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
    return Templates(np.array(list(atoms), np.int64).reshape(-1, 4), np.array(members, np.uint16), np.array(bags))


def _atoms(name: str, fields: Sequence[str], columns: Sequence[str]) -> list[tuple[int, int, int, int]]:
    if match := _ATOM.fullmatch(name):
        field, value, bag, offset = match.groups(default="")
        if not field and value in fields:
            return [(int(offset or 0), fields.index(value), -1, symbol(name))]
        found = [i for i, column in enumerate(columns) if (column.rstrip("0123456789") if bag else column) == value]
        if found and (not field or field in fields):
            return [(int(offset or 0), fields.index(field) if field else 0, column, symbol(name)) for column in found]
    raise SrlError(f"Unknown atom {name!r} in a template. Fields: {', '.join(fields)}. Columns: {', '.join(columns)}.")


@helper
def expand(
    templates: Templates, instances: Instances, row: int, start: int, end: int, values: np.ndarray, keys: np.ndarray
) -> None:
    """Write the keys of instance `row`, of the sequence `start:end`. `values` is scratch: atoms + 1 zeros."""
    atoms, members = templates.atoms, templates.members
    for atom in range(len(atoms)):
        place, column = row + atoms[atom, 0], atoms[atom, 2]
        value = -1
        if start <= place < end:
            value = instances.fields[np.uint64(place), np.uint64(atoms[atom, 1])]
            if column >= 0 and value >= 0:
                value = instances.columns[np.uint64(value), np.uint64(column)]
        values[atom + 1] = combine(atoms[atom, 3], value)
    for template in range(len(members)):
        key = 1
        for member in range(MAX_ATOMS):
            key += values[members[template, member]]
        keys[template] = key


@compiled
def _expand_all(templates: Templates, instances: Instances, values: np.ndarray, keys: np.ndarray) -> None:
    for sequence in range(len(instances.offsets) - 1):
        start, end = instances.offsets[sequence], instances.offsets[sequence + 1]
        for row in range(start, end):
            expand(templates, instances, row, start, end, values, keys[row])
            for template in range(len(templates.members)):
                atom = templates.members[template, 0]
                if templates.bags[template] and values[atom] == combine(templates.atoms[atom - 1, 3], NOTHING):
                    keys[row, template] = NOTHING


def training_keys(templates: Templates, instances: Instances) -> np.ndarray:
    """int64 (instances, templates). An empty place in a bag is `NOTHING`, and so never gets a weight."""
    keys = np.zeros((len(instances.fields), len(templates.members)), np.int64)
    _expand_all(templates, instances, np.zeros(len(templates.atoms) + 1, np.int64), keys)
    return keys
