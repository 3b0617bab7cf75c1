"""Writes made-up customer records as PREFIX.csv, and who is who as PREFIX.truth.csv.

People live in households, which supply the hard cases: spouses, children, twins, and sons named
after their fathers. Ids and row order say nothing about the truth.
"""
import argparse
import csv
import datetime
import random
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeVar

from tests.tools.customer_words import (CODAS, DOMAINS, FAMILY_NAMES, FEMALE, MALE, NEARBY_KEYS,
                                        NICKNAMES, ONSETS, SOUNDS, STATES, STREET_KINDS, STREETS,
                                        VOWELS)

COLUMNS = "id first_name middle_name last_name gender dob street city state zip phone email".split()
COPIES = [1] * 50 + [2] * 25 + [3] * 13 + [4] * 7 + [5, 5, 6, 7, 8]
TODAY = datetime.date(2025, 1, 1).toordinal()
YEAR = 365

T = TypeVar("T")


class Town(NamedTuple):
    name: str
    state: str
    zips: list[str]
    area_code: int


class Address(NamedTuple):
    number: int
    street: str
    kind: tuple[str, str]
    unit: int
    town: Town
    zip: str


@dataclass
class Home:
    address: Address
    earlier: Address | None
    landline: str | None


@dataclass
class Person:
    sex: str
    first: str
    middle: str
    last: str
    born: datetime.date
    maiden: str | None
    home: Home
    other_address: Address | None
    phones: list[str]
    emails: list[str]


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def between(self, least: int, most: int) -> int:
        return least + int(self.random() * (most - least + 1))

    def words(self, first: list[str], size: int, endings: list[str]) -> list[str]:
        words = dict.fromkeys(first)
        while len(words) < size:
            stem = "".join(self.pick(ONSETS) + self.pick(VOWELS) + self.pick(CODAS)
                           for _ in range(self.pick((1, 1, 2, 2, 2))))
            if len(word := stem + self.pick(endings)) > 2:
                words[word] = None
        return list(words)

    def zipf(self, items: list[T], exponent: float, offset: int) -> Callable[[], T]:
        totals = list(accumulate((rank + offset) ** -exponent for rank in range(1, len(items) + 1)))
        return lambda: items[bisect(totals, self.random() * totals[-1], 0, len(items) - 1)]

    def typo(self, text: str) -> str:
        if len(text) < 3:
            return text
        at, kind = self.between(0, len(text) - 2), self.random()
        if kind < 0.15 and (sounds := [pair for pair in SOUNDS if pair[0] in text]):
            return text.replace(*self.pick(sounds), 1)
        if kind < 0.35:
            return swapped(text, at)
        at = self.between(0, len(text) - 1)
        near = self.pick(NEARBY_KEYS.get(text[at], "e"))
        if kind < 0.65:
            return text[:at] + near + text[at + 1:]
        return text[:at] + (text[at + 1:] if kind < 0.85 else near + text[at:])

    def digit_slip(self, digits: str) -> str:
        at = self.between(0, len(digits) - 2)
        if self.chance(0.35):
            return swapped(digits, at)
        at = self.between(0, len(digits) - 1)
        return digits[:at] + self.pick(NEARBY_KEYS[digits[at]]) + digits[at + 1:]


def swapped(text: str, at: int) -> str:
    return text[:at] + text[at + 1] + text[at] + text[at + 2:]


class World:
    """Names and places are the same for every seed; the people differ."""

    def __init__(self, seed: int) -> None:
        dice = self.dice = Dice("vocabulary")
        self.given = {
            "M": dice.zipf(dice.words(MALE, 8000, ["", "o", "an", "us", "el"]), 1.25, 10),
            "F": dice.zipf(dice.words(FEMALE, 12000, ["a", "ia", "elle", "ine", "y"]), 1.2, 12)}
        endings = ["", "", "son", "er", "man", "ez", "ski", "ton", "ini"]
        self.family = dice.zipf(dice.words(FAMILY_NAMES, 150000, endings), 0.95, 10)
        endings = ["", "wood", "view", "field", "dale"]
        self.street = dice.zipf(dice.words(STREETS, 30000, endings), 0.9, 5)
        zips = dice.sample(range(1000, 99999), 30000)
        names = dice.words([], 6000, ["ville", "ton", "burg", "field", "port", ""])
        towns = [Town(name, dice.pick(STATES),
                      [f"{zips.pop():05d}" for _ in range(1 + 400 // (rank + 4))],
                      dice.between(201, 989)) for rank, name in enumerate(names)]
        self.town = dice.zipf(towns, 0.95, 3)
        dice.seed(seed)

    def address(self, town: Town | None = None) -> Address:
        dice, town = self.dice, town or self.town()
        unit = dice.between(1, 40) if dice.chance(0.2) else 0
        return Address(int(10 ** (0.5 + dice.random() * 3.5)), self.street(),
                       dice.pick(STREET_KINDS), unit, town, dice.pick(town.zips))

    def phone(self, address: Address) -> str:
        return f"{address.town.area_code}{self.dice.between(2000000, 9999999)}"

    def email(self, first: str, last: str, year: int) -> str:
        between = self.dice.between
        mailbox = self.dice.pick((
            f"{first}.{last}", f"{first[0]}{last}", f"{first}{last}{year % 100:02d}",
            f"{first}{between(1, 999)}", f"{last}.{first[0]}{between(1, 99)}",
            f"{self.street()}{between(1, 9999)}"))
        return mailbox.replace("'", "") + "@" + self.dice.pick(DOMAINS)

    def person(self, home: Home, others: list[Person], sex: str, last: str, day: int,
               first: str | None = None, moved: bool = False) -> Person:
        dice, born = self.dice, datetime.date.fromordinal(day)
        while first is None:
            name = self.given[sex]()
            first = None if any(other.first == name for other in others) else name
        return Person(
            sex, first, self.given[sex]() if dice.chance(0.75) else "", last, born,
            self.family() if sex == "F" and dice.chance(0.12) else None, home,
            self.address() if moved else home.earlier,
            [self.phone(home.address) for _ in range(1 + dice.chance(0.25))],
            [self.email(first, last, born.year) for _ in range(1 + dice.chance(0.35))])

    def household(self) -> list[Person]:
        dice, address, family = self.dice, self.address(), self.family()
        earlier = None
        if dice.chance(0.3):
            earlier = self.address(address.town if dice.chance(0.6) else None)
        home = Home(address, earlier, self.phone(address) if dice.chance(0.4) else None)
        born, sex = TODAY - dice.between(18 * YEAR, 90 * YEAR), dice.pick("MF")
        members = [self.person(home, [], sex, family, born)]
        if dice.chance(0.45):
            members.append(self.person(home, members, "F" if sex == "M" else "M",
                                       family if dice.chance(0.75) else self.family(),
                                       born + dice.between(-1800, 1800)))
            if dice.chance(0.08):
                members[1].emails[0] = members[0].emails[0]
        if TODAY - born > 45 * YEAR and dice.chance(0.35):
            self.add_children(members)
        return members

    def add_children(self, members: list[Person]) -> None:
        dice, head = self.dice, members[0]
        fathers_name = next((member.first for member in members if member.sex == "M"), None)
        for _ in range(dice.pick((1, 1, 2, 2, 3))):
            day = min(head.born.toordinal() + dice.between(20 * YEAR, 38 * YEAR),
                      TODAY - dice.between(16 * YEAR, 20 * YEAR))
            sex, first = dice.pick("MF"), None
            if fathers_name and sex == "M" and dice.chance(0.08):
                first, fathers_name = fathers_name, None
            members.append(self.person(head.home, members, sex, head.last, day, first,
                                       moved=dice.chance(0.3)))
            if dice.chance(0.04):
                twins_sex = sex if dice.chance(0.67) else dice.pick("MF")
                members.append(self.person(head.home, members, twins_sex, head.last, day))


class Clerk:
    """Writes one record of a person. Some clerks are sloppier in every field."""

    def __init__(self, dice: Dice, person: Person) -> None:
        self.dice, self.person = dice, person
        self.sloppiness = dice.pick((0.4, 0.4, 1.0, 1.0, 2.2))

    def slips(self, rate: float) -> bool:
        return self.dice.chance(rate * self.sloppiness)

    def mistyped(self, text: str, rate: float) -> str:
        return self.dice.typo(text) if self.slips(rate) else text

    def unless_lost(self, text: str, rate: float) -> str:
        return "" if self.slips(rate) else text

    def names(self) -> tuple[str, str, str]:
        dice, person = self.dice, self.person
        first, middle, last = person.first, person.middle, person.last
        if first in NICKNAMES and dice.chance(0.2):
            first = dice.pick(NICKNAMES[first])
        elif self.slips(0.02):
            first = first[0]
        elif middle and self.slips(0.01):
            first, middle = middle, ""
        if person.maiden and dice.chance(0.4):
            last = person.maiden if dice.chance(0.8) else f"{person.maiden}-{last}"
        first, last = self.mistyped(first, 0.08), self.mistyped(last, 0.08)
        if self.slips(0.02):
            first, last = last, first
        kept = dice.random()
        return first, "" if kept < 0.45 else middle[:1] if kept < 0.75 else middle, last

    def birth_date(self) -> str:
        year, month, day = self.person.born.timetuple()[:3]
        if day <= 12 and self.slips(0.06):
            month, day = day, month
        if self.slips(0.015):
            year += self.dice.pick((-1, 1, -10, 10))
        digits = f"{year:04d}{month:02d}{day:02d}"
        if self.slips(0.03):
            digits = digits[:2] + self.dice.digit_slip(digits[2:])
        if self.slips(0.008):
            digits = self.dice.pick(("19000101", digits[:4] + "0101"))
        return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"

    def address(self) -> tuple[str, str, str, str]:
        dice, other = self.dice, self.person.other_address
        address = other if other and dice.chance(0.4) else self.person.home.address
        street = f"{address.number} {address.street} {dice.pick(address.kind)}"
        if address.unit and dice.chance(0.75):
            street += dice.pick((" apt ", " #", " unit ")) + str(address.unit)
        street, city = self.mistyped(street, 0.08), self.mistyped(address.town.name, 0.04)
        code = dice.digit_slip(address.zip) if self.slips(0.03) else address.zip
        return ("", "", "", "") if self.slips(0.08) else (street, city, address.town.state, code)

    def phone(self) -> str:
        dice, landline = self.dice, self.person.home.landline
        digits = landline if landline and dice.chance(0.4) else dice.pick(self.person.phones)
        if self.slips(0.03):
            digits = dice.digit_slip(digits)
        if self.slips(0.004):
            digits = "0000000000"
        layout = dice.pick(("{}{}{}", "{}-{}-{}", "({}) {}-{}", "+1 {} {} {}"))
        return layout.format(digits[:3], digits[3:6], digits[6:])

    def email(self) -> str:
        mistyped = self.slips(0.04)
        email = self.dice.pick(self.person.emails)
        email = self.dice.typo(email) if mistyped else email
        return "none@none.example" if self.slips(0.004) else email

    def gender(self) -> str:
        if self.slips(0.15):
            return ""
        return self.dice.pick("MF") if self.slips(0.02) else self.person.sex

    def record(self) -> list[str]:
        (first, middle, last), born = self.names(), self.birth_date()
        (street, city, state, code), phone, email = self.address(), self.phone(), self.email()
        case = self.dice.pick((str.title, str.title, str.upper))
        return [self.unless_lost(case(first), 0.01), case(middle),
                self.unless_lost(case(last), 0.005), self.gender(), self.unless_lost(born, 0.1),
                case(street), case(city), state, code, self.unless_lost(phone, 0.25),
                self.unless_lost(email, 0.3)]


def write_customers(path: Path, count: int, seed: int) -> Path:
    """Writes the records to `path`, and gives the path of the truth file beside it."""
    world = World(seed)
    rows: list[tuple[int, str]] = []
    people = 0
    while len(rows) < count:
        for person in world.household():
            people += 1
            rows.extend((people, "\t".join(Clerk(world.dice, person).record()))
                        for _ in range(world.dice.pick(COPIES)))
    del rows[count:]
    world.dice.shuffle(rows)
    truth_path = path.with_suffix(".truth.csv")
    with path.open("w", newline="") as data, truth_path.open("w") as truth:
        writer = csv.writer(data, lineterminator="\n")
        writer.writerow(COLUMNS)
        truth.write("id,cluster\n")
        for number, (label, cells) in enumerate(rows, 1):
            writer.writerow([f"r{number:08d}", *cells.split("\t")])
            truth.write(f"r{number:08d},{label}\n")
    return truth_path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", default="customers", metavar="PREFIX")
    arguments = parser.parse_args()
    write_customers(Path(arguments.out + ".csv"), arguments.count, arguments.seed)


if __name__ == "__main__":
    main()
