"""The merge of one group, and the sweep that repeats it."""
from tests.tools.quads import Quad
from tests.tools.reference.graphs import circles
from tests.tools.reference.guards import reason_to_hold
from tests.tools.reference.registry import Registry, is_rrn, key_of
from tests.tools.vocabulary import (BIRTH, CREATED, DATE, FAMILY, FOAF_GIVEN, GENDER, GIVEN,
                                    IDENTIFIER, MODIFIED, NAME, NOTATION, POSSIBLE_DUPLICATE,
                                    SAME_AS, TYPE, UUID, bare, lexical)

NOW = '"the time of the merge"'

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
        self.is_open = False  # Whether records outside holders take part in the selection.

    def rank(self, member: str) -> tuple[bool, int, int, str]:
        links = [p for _, p, _, _ in self.registry.toward[member]]
        return member in self.registry.tombstoned, -links.count(SAME_AS), -len(links), bare(member)

    def run(self) -> None:
        for field in UUID, FAMILY, NAME, FOAF_GIVEN, *GIVEN, *GENDER, IDENTIFIER, *BIRTH:
            self.merge_field(field)
        self.keep_single(self.order, stamp=True)
        for loser in self.order[1:]:
            self.same_as |= {(loser, SAME_AS, self.master, graph)
                             for member, graph in self.records if member == loser}
            self.registry.retire(loser, self.master)
        self.registry.add(self.same_as)

    def keep_single(self, line: list[str], stamp: bool) -> None:
        """For a successor and then those that it succeeds."""
        registry = self.registry
        for predicate in MODIFIED, CREATED, POSSIBLE_DUPLICATE:
            had = [quad for resource in line for quad in
                   sorted(registry.about[resource], key=lambda quad: bare(quad[3]))
                   if quad[1] == predicate]
            stamped = stamp and predicate == MODIFIED
            if not stamped and all(quad[0] == line[0] for quad in had):
                continue
            registry.remove(had)
            for graphs in circles({quad[3] for quad in had}):
                own = [quad for quad in had if quad[3] in graphs]
                first = next((quad for quad in own if lexical(quad[2]).strip()), own[0])
                values = [o for s, _, o, g in own if (s, g) == (first[0], first[3])]
                registry.add((line[0], predicate, value, graph) for graph in graphs
                             for value in ([NOW] if stamped else values))

    def worth(self, field: str, values: Offer, graphs: set[str]) -> tuple[bool, ...]:
        if field not in BIRTH or not values:
            return (any(lexical(value).strip() for value in values),) if values else ()
        registry, [node] = self.registry, values
        if node in registry.tombstoned:
            return (False,)
        here = registry.dates(node, graphs)
        return (True, any(len(date) == 10 for date in here), bool(here), bool(registry.dates(node)),
                bool(registry.texts(node, DATE)))

    def select(self, field: str, offers: list[Offer], graphs: set[str]) -> Offer:
        registry = self.registry
        values = [value for offer in offers for value in offer]
        if field in (UUID, IDENTIFIER):
            return sorted(values, key=lambda value: value in registry.tombstoned)[:1]
        if field in BIRTH:
            best = max(self.worth(field, [node], graphs) for node in values)
            offers = [[node] for node in values if self.worth(field, [node], graphs) == best]
            votes = [set() if node in registry.tombstoned else registry.dates(node)
                     for node, in offers]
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
        offers = [offer for _, g, offer in had if g in self.holders or everywhere or self.is_open]
        chosen = self.select(field, offers, self.holders) if offers else []
        self.registry.remove((m, field, value, g) for m, g, offer in had for value in offer)
        copies: set[Quad] = set()
        for graphs in circles(self.holders | {g for _, g, _ in had}):
            own = [offer for _, g, offer in had if g in graphs]
            best = self.select(field, own, graphs) if own else []
            known = graphs | self.holders if graphs & self.holders else graphs
            may_learn = bool(graphs & self.holders) or chosen in own
            if len(graphs) > 1:
                may_learn &= self.worth(field, chosen, known) >= self.worth(field, best, graphs)
            shown = chosen if may_learn or everywhere else best
            for graph in graphs:
                mine = [value for _, g, offer in had if g == graph for value in offer]
                if not mine and not chosen:
                    continue
                self.registry.add((self.master, field, value, graph) for value in shown)
                had_date = any(self.registry.texts(node, DATE, [graph]) for node in mine)
                if field in BIRTH and (not may_learn if graph in self.holders else had_date):
                    copies |= self.copies_of(shown[0], known if may_learn else graphs, {graph})
        if chosen and field in (IDENTIFIER, *BIRTH):
            nodes = {node for _, _, offer in had for node in offer}
            graphs = self.holders | {g for node in nodes for _, p, _, g in self.core(node)
                                     if p == NOTATION}
            copies |= self.copies_of(chosen[0], graphs, graphs)
            self.retire_nodes(field, chosen[0], nodes)
        self.registry.add(copies)

    def core(self, node: str) -> set[Quad]:
        return {(s, p, o, g) for s, p, o, g in self.registry.about[node]
                if p in (TYPE, UUID, *DATE) or (p == NOTATION and key_of(o) == self.key)}

    def copies_of(self, node: str, sources: set[str], targets: set[str]) -> set[Quad]:
        known = [quad for quad in self.core(node) if quad[3] in sources]
        copies = set()
        for predicate in {quad[1] for quad in known}:
            present = {g for _, p, _, g in known if p == predicate}
            source = min(present, key=bare)
            copies |= {(s, p, o, graph) for s, p, o, g in known
                       if p == predicate and g == source for graph in targets - present}
        return copies

    def retire_nodes(self, field: str, winner: str, nodes: set[str]) -> None:
        registry, members = self.registry, set(self.order)
        if winner in registry.tombstoned:
            return
        shared = bool(registry.linkers_in_copies[winner] - members) or any(
            p == field and s != self.master for s, p, _, _ in registry.toward[winner])
        losers = [node for node in sorted(nodes - {winner}, key=bare)
                  if not registry.is_linked(node, (IDENTIFIER, *BIRTH))
                  and not registry.linkers_in_copies[node] - members
                  and not (shared and registry.about[node] - self.core(node))]
        for node in losers:
            self.same_as |= {(node, SAME_AS, winner, quad[3]) for quad in registry.about[node]}
            registry.remove(self.core(node))
        if losers:
            self.keep_single([winner, *losers], stamp=not shared)
        for node in losers:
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
