"""Silver roles: what rules read from a Chinese dependency tree. They follow docs/chinese-guideline.md.

They give coalition counts and verb classes for verbs that the labelled corpus lacks, and are the model's baseline.
"""

from collections.abc import Iterable, Iterator

from srl_spark.corpora.sentence import Frame, Sentence, Span, is_core, spans_overlap

_VERBS = ("VV", "VA", "VC", "VE")
_ADJUNCTS = {
    **dict.fromkeys(("advmod", "neg", "aux:modal", "xcomp"), "ARGM-ADV"),
    **{"nmod:tmod": "ARGM-TMP", "advcl:loc": "ARGM-TMP", "advmod:loc": "ARGM-LOC", "advmod:dvp": "ARGM-MNR"},
    **{"nmod:topic": "ARGM-TPC", "nmod:prep": "ARGM-ADV"},
}


def _by_word(**roles: str) -> dict[str, str]:
    return {word: f"ARGM-{role}" for role, words in roles.items() for word in words.split()}


_MARKED = {"由": "ARG0"} | _by_word(
    TMP="时 后 前 之后 之前 以后 以前 以来 期间 当 自 自从 直到",
    LOC="在 于 中 上 里 内",
    MNR="以 用 通过 根据 按 按照 依 透过 经过",
    PRP="为了 因为 由于 因",
    DIR="从 向 往 朝",
    BNF="为 给 替",
)
_ADVERBS = _by_word(
    DIS="但 但是 而 而且 因此 所以 然而 不过 可是 虽然 如果 因为 于是 然后 此外 另外 并 并且 尽管 即使 只要 那么",
    TMP="后来 随后 之后 最后 最终 同时 目前 曾经",
)
_CHANGES = {*"增长 增加 减少 下降 上升 发生 出现 开始 结束 成立 形成 爆发 存在 产生 出生 建立 完成".split()}  # noqa: SIM905
_CAUSATIVES = {*"让 使 请 要求 令 叫 使得 命令 允许 邀请".split()}  # noqa: SIM905


def silver_frames(sentence: Sentence, predicates: Iterable[int] | None = None) -> list[Frame]:
    """`sentence` has tags and a tree. Without `predicates`, each verb that is no modal or complement is one."""
    parse = _Parse(sentence)
    if predicates is None:
        predicates = (
            token
            for token, (tag, relation) in enumerate(zip(parse.tags, parse.relations, strict=True))
            if tag in _VERBS and relation not in ("aux:modal", "advmod:rcomp", "compound:vc", "compound:word")
        )
    return [Frame(token, None, _consistent(token, parse.arguments(token))) for token in predicates]


def _consistent(predicate: int, proposals: Iterable[Span]) -> tuple[Span, ...]:
    """Of two proposals that overlap or share a core role, the first stays."""
    kept: list[Span] = []
    for span in proposals:
        repeated = is_core(span.label) and any(other.label == span.label for other in kept)
        if (
            span.start < span.end
            and not repeated
            and not spans_overlap([Span("V", predicate, predicate + 1), *kept, span])
        ):
            kept.append(span)
    return tuple(sorted(kept, key=lambda span: span.start))


class _Parse:
    def __init__(self, sentence: Sentence) -> None:
        self.words, self.tags = sentence.words, sentence.tags or []
        self.heads, self.relations = sentence.heads or [], sentence.relations or []
        self.dependents: list[list[int]] = [[] for _ in self.words]
        for token, head in enumerate(self.heads):
            if head >= 0:
                self.dependents[head].append(token)

    def arguments(self, verb: int) -> Iterator[Span]:
        # A copula or a control verb depends on its own complement, which holds the clause's other arguments.
        raised = self.relations[verb] in ("cop", "xcomp") and self.heads[verb] > verb
        clause = self.heads[verb] if raised else verb
        objects = [self._rest("ARG1", clause, verb + 1)] if raised else list(self._objects(verb))
        yield from objects
        before = [token for token in self.dependents[clause] if token < verb]
        passive = self._having(before, "auxpass")
        for marker in self._having(before, "auxpass", "aux:ba"):
            for token in [token for token in before if token > marker and self.tags[token][0] in "NP"][:1]:
                yield self._phrase("ARG0" if marker in passive else "ARG1", token)
        adjuncts = [self._phrase(role, token) for token in before if (role := self._adjunct(token))]
        yield from adjuncts
        demoted = passive or any(span.label == "ARG0" for span in adjuncts)
        role = "ARG1" if demoted or (self.words[verb] in _CHANGES and not objects) else "ARG0"
        own = self._having([token for token in before if not passive or token < passive[0]], "nsubj", "nsubjpass")
        yield from (self._phrase(role, token) for token in own[-1:] or self._shared_subject(clause))
        if self.relations[clause] == "acl" and self.heads[clause] > clause:
            yield self._rest("ARG1" if own else role, self.heads[clause], self._edge(clause, -1) + 1)

    def _objects(self, verb: int) -> Iterator[Span]:
        after = [token for token in self.dependents[verb] if token > verb]
        for token in self._having(after, "ccomp") if self.words[verb] in _CAUSATIVES else ():
            for causee in self._having(self.dependents[token], "nsubj")[:1]:
                yield self._phrase("ARG1", causee)
                yield self._trimmed("ARG2", self._edge(causee, -1) + 1, self._edge(token, -1) + 1)
        objects = self._having(after, "dobj", "ccomp", "nmod:range", "nmod:prep")
        yield from map(self._phrase, ("ARG1", "ARG2"), objects)

    def _shared_subject(self, verb: int) -> list[int]:
        """That of the nearest clause before, in a chain of clauses; or the one that controls a complement."""
        while self.relations[verb] in ("conj", "ccomp", "dep") and self.heads[verb] >= 0:
            head = self.heads[verb]
            earlier = [token for token in self._having(self.dependents[head], "conj") if token < verb]
            wanted = ("nsubj", "nsubjpass", "dobj") if self.relations[verb] == "ccomp" else ("nsubj", "nsubjpass")
            found = [
                t for clause in (head, *earlier) for t in self._having(self.dependents[clause], *wanted) if t < verb
            ]
            if found:
                return found[-1:]
            verb = head
        return []

    def _adjunct(self, token: int) -> str | None:
        if self.relations[token] not in _ADJUNCTS:
            return _ADVERBS.get(self.words[token]) if self.relations[token] == "cc" else None
        if self.tags[token] == "NT":
            return "ARGM-TMP"
        markers = [self.words[marker] for marker in self._having(self.dependents[token], "case")]
        marked = [_MARKED[marker] for marker in reversed(markers) if marker in _MARKED]
        return marked[0] if marked else _ADVERBS.get(self.words[token], _ADJUNCTS[self.relations[token]])

    def _having(self, tokens: list[int], *relations: str) -> list[int]:
        return [token for token in tokens if self.relations[token] in relations]

    def _edge(self, token: int, side: int) -> int:
        """The first (`side` 0) or last (-1) token of a subtree."""
        while self.dependents[token] and (self.dependents[token][side] > token) == bool(side):
            token = self.dependents[token][side]
        return token

    def _phrase(self, role: str, token: int) -> Span:
        return self._trimmed(role, self._edge(token, 0), self._edge(token, -1) + 1)

    def _rest(self, role: str, head: int, start: int) -> Span:
        """From `start` to the end of `head`'s own phrase, without the clauses that follow it."""
        own = self._having(self.dependents[head], "dobj", "ccomp", "mark:clf", "etc", "compound:word")
        return self._trimmed(role, start, max([head, *(self._edge(token, -1) for token in own)]) + 1)

    def _trimmed(self, role: str, start: int, end: int) -> Span:
        words = [token for token in range(start, end) if self.tags[token] != "PU"]
        return Span(role, words[0], words[-1] + 1) if words else Span(role, start, start)
