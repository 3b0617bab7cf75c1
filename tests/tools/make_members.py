"""Made-up members of a club, for the profile of `reference.other_class`."""
import random

from tests.tools.people import iri
from tests.tools.quads import Quad
from tests.tools.reference.other_class import EMAIL, MEMBER, NAME
from tests.tools.vocabulary import TYPE


def make_members(addresses: int, seed: int = 1) -> set[Quad]:
    """One to three records share each address, and some of those are relatives."""
    dice, quads = random.Random(seed), set()
    for number in range(addresses):
        address = f"lid.{number}@example.org"
        for copy in range(dice.randint(1, 3)):
            member, graph = iri(f"member{number}-{copy}"), iri(f"club{dice.randrange(3)}")
            name = dice.choice(["Lies Proefmans"] * 5 + ["Proefmans, Lies", "Tom Proefmans"])
            key = dice.choice([f'"{address}"', f'"{address.title()}"', f"<mailto:{address}>"])
            quads |= {(member, TYPE, MEMBER, graph), (member, NAME, f'"{name}"', graph),
                      (member, EMAIL, key, graph)}
            quads |= {(iri(f"fee{number}-{copy}-{year}"), iri("paidBy"), member, iri("fees"))
                      for year in range(dice.randrange(3))}
    return quads
