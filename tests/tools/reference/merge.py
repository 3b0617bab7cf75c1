"""The merge of one group, and the sweep that repeats it."""
from tests.tools.quads import Quad
from tests.tools.reference.guards import reason_to_hold
from tests.tools.reference.registry import Registry, is_rrn, key_of
from tests.tools.vocabulary import (BIRTH, DATE, FAMILY, FOAF_GIVEN, GENDER, GIVEN, IDENTIFIER,
                                    NAME, NOTATION, SAME_AS, TYPE, UUID, bare, lexical)

Offer = list[str]  # The values that one record has for a field.


class Merge:
    def __init__(self, registry: Registry, key: str, members: set[str], majority: bool) -> None:
        self.registry, self.key, self.majority = registry, key, majority
        self.order = sorted(members, key=self.rank)
        self.master = self.order[0]
        self.records = [(member, graph) for member in self.order for graph in
                        sorted({quad[3] for quad in registry.about[member]}, key=bare)]
        self.holders = {graph for member, graph in self.records
                        for node in registry.objects(member, IDENTIFIER, graph)
                        if key in registry.keys(node, graph)}
        self.same_as: set[Quad] = set()

    def rank(self, member: str) -> tuple[int, int, str]:
        links = [p for _, p, _, _ in self.registry.toward[member]]
        return -links.count(SAME_AS), -len(links), bare(member)

    def run(self) -> None:
        for field in UUID, FAMILY, NAME, FOAF_GIVEN, *GIVEN, *GENDER, IDENTIFIER, *BIRTH:
            self.merge_field(field)
        for loser in self.order[1:]:
            self.same_as |= {(loser, SAME_AS, self.master, graph)
                             for member, graph in self.records if member == loser}
            self.registry.retire(loser, self.master)
        self.registry.add(self.same_as)

    def select(self, field: str, offers: list[Offer], graphs: set[str]) -> Offer:
        registry = self.registry
        if field in (UUID, IDENTIFIER):
            return offers[0][:1]
        if field in BIRTH:
            def quality(node: str) -> tuple[bool, ...]:
                return (bool(registry.dates(node, graphs)), bool(registry.dates(node)),
                        bool(registry.texts(node, DATE)))
            nodes = [node for offer in offers for node in offer]
            best = max(map(quality, nodes))
            offers = [[node] for node in nodes if quality(node) == best]
            votes = [registry.dates(node) for node, in offers]
        else:
            offers = [offer for offer in offers if any(lexical(o).strip() for o in offer)] or offers
            votes = [set(map(lexical, offer)) for offer in offers]
        return offers[votes.index(max(votes, key=votes.count)) if self.majority else 0]

    def offer(self, member: str, field: str, graph: str) -> Offer:
        return [value for value in self.registry.objects(member, field, graph)
                if field != IDENTIFIER or self.key in self.registry.keys(value)]

    def merge_field(self, field: str) -> None:
        everywhere = field in (UUID, IDENTIFIER)
        had = [(m, g, offer) for m, g in self.records if (offer := self.offer(m, field, g))]
        offers = [offer for _, g, offer in had if g in self.holders or everywhere]
        chosen = self.select(field, offers, self.holders) if offers else []
        self.registry.remove((m, field, value, g) for m, g, offer in had for value in offer)
        for graph in self.holders | {g for _, g, _ in had}:
            own = [offer for _, g, offer in had if g == graph]
            may_learn = graph in self.holders or everywhere or chosen in own
            shown = chosen if may_learn else self.select(field, own, {graph})
            self.registry.add((self.master, field, value, graph) for value in shown)
        if chosen and field in (IDENTIFIER, *BIRTH):
            nodes = {node for _, _, offer in had for node in offer}
            self.copy_node(chosen[0], nodes)
            self.retire_nodes(field, chosen[0], nodes)

    def core(self, node: str) -> set[Quad]:
        return {(s, p, o, g) for s, p, o, g in self.registry.about[node]
                if p in (TYPE, UUID, *DATE) or (p == NOTATION and key_of(o) == self.key)}

    def copy_node(self, winner: str, nodes: set[str]) -> None:
        graphs = self.holders | {g for node in nodes for _, p, _, g in self.core(node)
                                 if p == NOTATION}
        known = [quad for quad in self.core(winner) if quad[3] in graphs]
        for predicate in {quad[1] for quad in known}:
            present = {g for _, p, _, g in known if p == predicate}
            source = min(present, key=bare)
            self.registry.add((s, p, o, graph) for s, p, o, g in known
                              if p == predicate and g == source for graph in graphs - present)

    def retire_nodes(self, field: str, winner: str, nodes: set[str]) -> None:
        registry = self.registry
        shared = any(p == field and s != self.master for s, p, _, _ in registry.toward[winner])
        for node in nodes:
            if registry.is_linked(node, (IDENTIFIER, *BIRTH)):
                continue
            if shared and registry.about[node] - self.core(node):
                continue
            self.same_as |= {(node, SAME_AS, winner, quad[3]) for quad in registry.about[node]}
            registry.remove(self.core(node))
            registry.retire(node, winner)


def sweep(registry: Registry, majority: bool) -> tuple[int, dict[str, str]]:
    """Returns the number of merges, and the reason for each key that is held."""
    merged = 0
    while True:
        held = {}
        touched: set[str] = set()
        groups = registry.groups()
        for key in sorted(groups, key=lambda key: (not is_rrn(key), key)):
            members = groups[key]
            if members & touched:
                continue
            if reason := reason_to_hold(registry, key, members):
                held[key] = reason
            else:
                Merge(registry, key, members, majority).run()
                touched |= members
                merged += 1
        if not touched:
            return merged, held
