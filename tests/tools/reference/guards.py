"""Why a group is held for review."""
import difflib
import itertools
import re
import unicodedata
from typing import NamedTuple

from tests.tools.reference.registry import Registry, is_rrn
from tests.tools.vocabulary import BIRTH, FAMILY, FOAF_GIVEN, GENDER, GIVEN

LARGEST_GROUP = 50


class Traits(NamedTuple):
    given: set[str]
    family: set[str]
    born: set[str]
    gender: set[str]


def fold(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold()))


def alike(names: set[str], others: set[str], short_forms: bool = False) -> bool:
    return any(difflib.SequenceMatcher(None, a, b).ratio() >= 0.8
               or (short_forms and (a.startswith(b) or b.startswith(a)))
               for a in names for b in others)


def traits(registry: Registry, person: str) -> Traits:
    births = [node for link in BIRTH for node in registry.objects(person, link)]
    return Traits(given=set(map(fold, registry.texts(person, (*GIVEN, FOAF_GIVEN)))) - {""},
                  family=set(map(fold, registry.texts(person, [FAMILY]))) - {""},
                  born={date for node in births for date in registry.dates(node)},
                  gender=registry.texts(person, GENDER) - {""})


def differences(a: Traits, b: Traits) -> tuple[int, bool]:
    """In how many traits two persons differ, and whether their family names agree."""
    if alike(a.given, b.family) and alike(a.family, b.given):
        b = b._replace(given=b.family, family=b.given)
    differ = [a.given and b.given and not alike(a.given, b.given, short_forms=True),
              a.family and b.family and not alike(a.family, b.family),
              a.born and b.born and not any(x.startswith(y) or y.startswith(x)
                                            for x in a.born for y in b.born),
              a.gender and b.gender and not a.gender & b.gender]
    return sum(map(bool, differ)), alike(a.family, b.family)


def reason_to_hold(registry: Registry, key: str, members: set[str]) -> str | None:
    if len(members) > LARGEST_GROUP:
        return "too-large"
    if members <= registry.tombstoned:
        return "tombstoned"
    if len(registry.rrns(members)) > 1:
        return "several-keys"
    everyone = [traits(registry, member) for member in sorted(members)]
    pairs = [differences(a, b) for a, b in itertools.combinations(everyone, 2)]
    if any(count >= 2 for count, _ in pairs):
        return "strangers"
    all_agree = all(pair == (0, True) for pair in pairs)
    if not is_rrn(key) and not (re.fullmatch(r"\d{11}", key) and all_agree):
        return "unchecked-key"
    return None
