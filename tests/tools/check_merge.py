"""The merge rules of the default profile as a slow and plain program, to check the real one.

With BEFORE alone, prints what the store must hold after a sweep. With AFTER, compares that with
it and exits 1 on any difference. Files are N-Quads or, by extension, TriG or Turtle.

Blank nodes are not compared, and nothing that needs the journal (late links, review decisions) is
modelled. The time of a merge is printed as a plain text, and matches any time that is new.
A store respells some values, so take BEFORE from a dump of that same store:

    expected = expect(store.dump())
    ...
    assert not expected.differences(store.dump())
"""
import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tests.tools.quads import Quad, read, to_text
from tests.tools.reference.merge import NOW, sweep
from tests.tools.reference.registry import Registry
from tests.tools.vocabulary import BIRTH, MODIFIED


@dataclass(frozen=True)
class Expected:
    quads: set[Quad]
    duplicates: int  # The groups before the sweep.
    merged: int
    held: dict[str, str]  # The reason for each key.
    either_way: set[str]  # Nodes that end up retired or merely unused, by the order of the groups.
    old_times: set[str]

    def differences(self, after: Iterable[Quad]) -> str:
        """Describes how `after` differs; empty when it is right."""
        actual, lines = self._with_now(set(after)), []
        for label, quads in ("missing", self.quads - actual), ("extra", actual - self.quads):
            if wrong := sorted(filter(self._is_compared, quads)):
                lines.append(f"{len(wrong)} {label}:\n{to_text(wrong[:10])}")
        return "".join(lines)

    def _with_now(self, quads: set[Quad]) -> set[Quad]:
        """Any new time is that of the merge, if it stands alone."""
        new = {quad for quad in quads if quad[1] == MODIFIED and quad[2] not in self.old_times}
        counts = Counter((s, g) for s, _, _, g in new)
        return (quads - new) | {(s, p, NOW if counts[s, g] == 1 else o, g) for s, p, o, g in new}

    def _is_compared(self, quad: Quad) -> bool:
        return quad[0] not in self.either_way and "_" not in (quad[0][0], quad[2][0])


def expect(before: Iterable[Quad], majority: bool = False,
           instead: Callable[[Registry], int] | None = None) -> Expected:
    """`instead` stands in for the sweep, and returns its number of merges."""
    registry = Registry(before)
    old_times = {o for _, p, o, _ in registry.quads() if p == MODIFIED}
    groups = registry.groups()
    group_of = {member: key for key, members in groups.items() for member in members}
    shared = {node for node, links in registry.toward.items()
              if len({group_of[s] for s, p, _, _ in links if p in BIRTH and s in group_of}) > 1}
    merged, held = (instead(registry), {}) if instead else sweep(registry, majority)
    unused = {node for node in shared if not registry.is_linked(node, BIRTH)}
    return Expected(registry.quads(), len(groups), merged, held, unused, old_times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path, nargs="?")
    parser.add_argument("--majority", action="store_true", help="selectMajority for every field")
    options = parser.parse_args()
    expected = expect(read(options.before), options.majority)
    held = dict(Counter(expected.held.values()))
    print(f"expected {expected.merged} merged, held: {held}", file=sys.stderr)
    if not options.after:
        sys.stdout.write(to_text(sorted(expected.quads)))
        return 0
    differences = expected.differences(read(options.after))
    print(differences or "no difference")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
