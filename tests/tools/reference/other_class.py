"""A profile for a class that carries an email address, and has one field: a name."""
import re
from collections import defaultdict

from tests.tools.reference.registry import Registry
from tests.tools.vocabulary import SAME_AS, TYPE, bare, lexical

MEMBER, EMAIL, NAME = (f"<http://schema.org/{name}>" for name in ("Person", "email", "name"))
SETTINGS = """[profiles.members]
class = "schema:Person"
key = ["schema:email"]
key_check = "email"
fields = ["schema:name"]
"""


def address_in(term: str) -> str:
    text = bare(term) if term[0] == "<" else lexical(term)
    return text.strip().lower().removeprefix("mailto:")


def are_strangers(names: set[str]) -> bool:
    """Only for names whose words are equal or far apart."""
    words = [set(re.findall(r"\w+", name.lower())) for name in names]
    return any(not (a <= b or b <= a) for a in words for b in words)


def sweep_members(registry: Registry) -> int:
    """For members with one address, in graphs that each stand alone. Returns the merges."""
    groups = defaultdict(set)
    for member in {s for s, p, _, _ in registry.toward[MEMBER] if p == TYPE}:
        for address in registry.objects(member, EMAIL):
            groups[address_in(address)].add(member)
    merged = 0
    for _, members in sorted(groups.items()):
        names = {name for member in members for name in registry.texts(member, [NAME])}
        if len(members) < 2 or are_strangers(names):
            continue
        master, *others = order = sorted(
            members, key=lambda member: (-len(registry.toward[member]), bare(member)))
        records = [quad for member in order
                   for quad in sorted(registry.about[member], key=lambda quad: bare(quad[3]))]
        holders = {g for _, p, _, g in records if p == EMAIL}
        for field in NAME, EMAIL:
            had = [quad for quad in records if quad[1] == field]
            registry.remove(had)
            registry.add((master, field, o, graph) for _, _, o, _ in had[:1] for graph in holders)
        for other in others:
            registry.retire(other, master)
        registry.add((s, SAME_AS, master, g) for s, _, _, g in records if s != master)
        merged += 1
    return merged
