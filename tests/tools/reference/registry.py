"""Quads indexed by subject and object, and the keys and groups in them."""
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from tests.tools.quads import Quad
from tests.tools.reference.graphs import in_copies
from tests.tools.vocabulary import (DATE, DELETED, FORMER_TYPE, IDENTIFIER, MODIFIED, NOTATION,
                                    PERSON, SAME_AS, TOMBSTONE, TYPE, UUID, bare, lexical)

BIRTH_DATE = re.compile(r"(?!0000)\d{4}(-\d\d){0,2}")


def checks_out(key: str, century: str) -> bool:
    if not re.fullmatch(r"\d\d([024]\d|[135][012])([012]\d|3[01])(?!000)\d{5}", key):
        return False
    return 97 - int(century + key[:9]) % 97 == int(key[9:])


def is_rrn(key: str) -> bool:
    return checks_out(key, "") or checks_out(key, "2")


def key_of(term: str) -> str | None:
    key = re.sub(r"[\s./-]", "", lexical(term))
    if len(set(key)) < 2 or not re.search(r"\d", key):
        return None
    return key.zfill(11) if len(key) >= 8 and checks_out(key.zfill(11), "2") else key


class Registry:
    def __init__(self, quads: Iterable[Quad]) -> None:
        everything = set(quads)
        self.about: defaultdict[str, set[Quad]] = defaultdict(set)
        self.toward: defaultdict[str, set[Quad]] = defaultdict(set)
        self.untouched = in_copies(everything)
        self.linkers_in_copies: defaultdict[str, set[str]] = defaultdict(set)
        for s, p, o, _ in self.untouched:
            if p != SAME_AS:
                self.linkers_in_copies[o].add(s)
        self.add(everything - self.untouched)
        self.tombstoned = {s for s, p, _, _ in self.toward[TOMBSTONE] if p == TYPE}
        tombstones = set(filter(self.belongs_to_tombstone, everything - self.untouched))
        self.remove(tombstones)
        self.untouched |= tombstones

    def belongs_to_tombstone(self, quad: Quad) -> bool:
        s, p, o, g = quad
        if p == MODIFIED:
            return TOMBSTONE in self.objects(s, TYPE, g)
        if p == UUID:
            return self.objects(s, TYPE, g) == [TOMBSTONE]
        return p in (DELETED, FORMER_TYPE) or (p, o) == (TYPE, TOMBSTONE)

    def quads(self) -> set[Quad]:
        return {quad for quads in self.about.values() for quad in quads} | self.untouched

    def add(self, quads: Iterable[Quad]) -> None:
        for quad in quads:
            self.about[quad[0]].add(quad)
            self.toward[quad[2]].add(quad)

    def remove(self, quads: Iterable[Quad]) -> None:
        for quad in list(quads):
            self.about[quad[0]].discard(quad)
            self.toward[quad[2]].discard(quad)

    def retire(self, old: str, new: str) -> None:
        quads = self.about[old] | self.toward[old]
        self.remove(quads)
        moved = {(new if s == old else s, p, new if o == old else o, g) for s, p, o, g in quads}
        self.add(quad for quad in moved if quad[:3] != (new, SAME_AS, new))

    def objects(self, subject: str, predicate: str, graph: str | None = None) -> list[str]:
        found = (o for _, p, o, g in self.about[subject] if p == predicate and graph in (None, g))
        return sorted(found, key=bare)

    def texts(self, subject: str, predicates: Collection[str],
              graphs: Collection[str] | None = None) -> set[str]:
        return {lexical(o) for _, p, o, g in self.about[subject]
                if p in predicates and (graphs is None or g in graphs)}

    def is_linked(self, node: str, predicates: Collection[str]) -> bool:
        return any(p in predicates for _, p, _, _ in self.toward[node])

    def dates(self, node: str, graphs: Collection[str] | None = None) -> set[str]:
        """Each up to its first part that is unknown."""
        return {text[:10].split("-00")[0] for text in self.texts(node, DATE, graphs)
                if BIRTH_DATE.fullmatch(text[:10])}

    def keys(self, node: str, graph: str | None = None) -> set[str]:
        return set(filter(None, map(key_of, self.objects(node, NOTATION, graph))))

    def person_keys(self, person: str) -> set[str]:
        return {key for node in self.objects(person, IDENTIFIER) for key in self.keys(node)}

    def rrns(self, members: Iterable[str]) -> set[str]:
        return {key for member in members for key in self.person_keys(member) if is_rrn(key)}

    def groups(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for person in {s for s, p, _, _ in self.toward[PERSON] if p == TYPE}:
            for key in self.person_keys(person):
                found[key].add(person)
        return {key: members for key, members in found.items()
                if len(members) > 1 and (is_rrn(key) or len(self.rrns(members)) < 2)}
