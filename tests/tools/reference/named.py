"""Named merges under the default profile."""
from collections.abc import Iterable, Sequence

from tests.tools.reference.merge import Merge
from tests.tools.reference.registry import Registry, is_rrn


class NamedMerge(Merge):
    def __init__(self, registry: Registry, members: Sequence[str]) -> None:
        self.named = members[0]
        keys = [sorted(registry.person_keys(member)) for member in members]
        valid = [key for own in keys for key in own if is_rrn(key)]
        shared = [key for key in keys[0] if all(key in own for own in keys)]
        super().__init__(registry, [*valid, *shared, ""][0], set(members), majority=False)
        self.is_open = not self.holders

    def rank(self, member: str) -> tuple[bool, int, int, str]:
        return member != self.named, *super().rank(member)[1:]


def merge_named(registry: Registry, rows: Iterable[Sequence[str]]) -> int:
    """Each row is a master and then the others, all confirmed. Returns their number."""
    count = 0
    for members in rows:
        NamedMerge(registry, members).run()
        count += 1
    return count
