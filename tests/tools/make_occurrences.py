"""Writes made-up Darwin Core occurrences as CSV, and the duplicates it planted as JSON on stderr.

About 5% of the rows repeat an earlier row in full, and about 5% repeat only its key.
"""
import argparse
import csv
import datetime
import hashlib
import json
import random
import struct
import sys
from array import array
from typing import TextIO

HEADER = ("occurrenceID institutionCode collectionCode catalogNumber basisOfRecord "
          "scientificName family recordedBy eventDate country stateProvince locality "
          "decimalLatitude decimalLongitude coordinateUncertaintyInMeters sex lifeStage "
          "individualCount preparations occurrenceRemarks").split()
SYLLABLES = "ba ce di fo gu la me ni po ru sa te vi xo zu an er il on us".split()
COUNTRIES = ["Brazil", "México", "Kenya", "Norway", "Australia", "Côte d'Ivoire",
             "United States", "Korea, Republic of"]
COMPASS = "N NE E SE S SW W NW".split()
REMARKS = [""] * 10 + ["found under bark", "mist net", "road kill", "calling at dusk",
                       "wet meadow, near stream", "juvenile, released", "light trap",
                       "skin damaged, skull intact", 'label reads "rare here"',
                       "two labels:\nsecond one faded"]
FIRST_DAY = datetime.date(1900, 1, 1).toordinal()


class Collection:
    """A row is a pure function of a specimen's and an event's number, so none is remembered."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.rng = random.Random(seed)
        self.taxa = [(f"{self._name(4)} {self._name(4).lower()}", f"{self._name(3)}idae")
                     for _ in range(5000)]
        spellings = ["{0}, {1}.", "{1}. {0}", "{1}. {0}"]
        self.people = [self.rng.choice(spellings).format(self._name(3), self._name(1)[0])
                       for _ in range(2000)]
        self.towns = [self._name(4) for _ in range(8000)]
        self.provinces = [self._name(3) for _ in range(200)]

    def _name(self, syllables: int) -> str:
        return "".join(self.rng.choice(SYLLABLES) for _ in range(syllables)).title()

    def _draws(self, kind: str, number: int) -> tuple[int, ...]:
        digest = hashlib.blake2b(f"{self.seed}:{kind}:{number}".encode()).digest()
        return struct.unpack("<16I", digest)

    def _event_cells(self, event: int) -> list[object]:
        draw = self._draws("event", event)
        place = f"{draw[3] % 60} km {COMPASS[draw[4] % 8]} of {self.towns[draw[5] % 8000]}"
        if draw[6] % 4 == 0:
            place += ", along the river"
        return [*self.taxa[draw[0] % 5000], self.people[draw[1] % 2000],
                datetime.date.fromordinal(FIRST_DAY + draw[2] % 45000), COUNTRIES[draw[7] % 8],
                self.provinces[draw[8] % 200], place, f"{draw[9] % 14000000 / 1e5 - 70:.5f}",
                f"{draw[10] % 36000000 / 1e5 - 180:.5f}"]

    def row(self, specimen: int, event: int) -> list[object]:
        draw = self._draws("row", specimen)
        museum = ("MVZ", "KU", "NHMO", "MZUSP")[draw[0] % 4]
        collection = ("Birds", "Herps", "Mammals", "Fish")[draw[1] % 4]
        return [f"urn:catalog:{museum}:{collection}:{specimen + 1}", museum, collection,
                specimen + 1, ("PreservedSpecimen", "HumanObservation")[draw[2] % 2],
                *self._event_cells(event), ("", "30", "100", "1000")[draw[3] % 4],
                ("", "male", "female")[draw[4] % 3], ("", "adult", "juvenile")[draw[5] % 3],
                1 + draw[6] % 9,
                ("", "skin; skull", "whole organism (ethanol)", "tissue")[draw[7] % 4],
                REMARKS[draw[8] % len(REMARKS)]]


def write_occurrences(output: TextIO, records: int, seed: int) -> dict[str, int]:
    """Returns the number of records, and of strict and partial duplicates."""
    collection = Collection(seed)
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(HEADER)
    specimens, events = array("I"), array("I")
    planted = {"records": records, "strict": 0, "partial": 0}
    for number in range(records):
        specimen = event = number
        chance = collection.rng.random()
        if number and chance < 0.10:
            earlier = collection.rng.randrange(number)
            event = events[earlier]
            if chance < 0.05:
                specimen = specimens[earlier]
            planted["strict" if chance < 0.05 else "partial"] += 1
        specimens.append(specimen)
        events.append(event)
        writer.writerow(collection.row(specimen, event))
    return planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=int)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
        planted = write_occurrences(output, arguments.records, arguments.seed)
    print(json.dumps(planted), file=sys.stderr)


if __name__ == "__main__":
    main()
