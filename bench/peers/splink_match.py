"""Clusters a CSV file with Splink 4 on DuckDB, without labels, and writes id,cluster.

Each model is tuned by hand to one kind of file.
"""
import argparse
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import duckdb  # type: ignore[import]
import splink  # type: ignore[import]
import splink.comparison_level_library as levels  # type: ignore[import]
import splink.comparison_library as comparisons  # type: ignore[import]

THRESHOLD = 0.95

# Conditions in SQL, in which {A} and {B} are the two values.
INITIAL = "(length({A}) = 1 or length({B}) = 1) and left({A}, 1) = left({B}, 1)"
NICKNAME = "list_contains(nicks_l, {B}) or list_contains(nicks_r, {A})"
DAY_MONTH = "{A} = left({B}, 4) || substr({B}, 8, 3) || substr({B}, 5, 3)"


def alike(least: float) -> str:
    return f"jaro_winkler_similarity({{A}}, {{B}}) >= {least}"


def edits(most: int, distance: str = "levenshtein") -> str:
    return f"{distance}({{A}}, {{B}}) <= {most}"


def crossed(other: str) -> str:
    return f'{{A}} = "{other}_r" or {{B}} = "{other}_l"'


def swapped(first: str, second: str) -> str:
    return f"l.{first} = r.{second} and l.{second} = r.{first}"


def ladder(column: str, *conditions: str, frequencies: bool = True) -> Any:
    """The levels missing, exact, each condition, and anything else."""
    steps = [levels.CustomLevel(condition.format(A=f'"{column}_l"', B=f'"{column}_r"'))
             for condition in conditions]
    exact = levels.ExactMatchLevel(column, term_frequency_adjustments=frequencies)
    return comparisons.CustomComparison(
        [levels.NullLevel(column), exact, *steps, levels.ElseLevel()], output_column_name=column)


def rules(text: str) -> list[Any]:
    """"a+b; c" blocks on a and b together, or on c. A rule that holds "=" is SQL."""
    return [rule if "=" in rule else splink.block_on(*rule.split("+"))
            for rule in map(str.strip, text.split(";"))]


@dataclass
class Model:
    compare: list[Any]
    block: str
    sure: str  # Rules that find only matches, and `recall` of all there are.
    recall: float
    train_on: str
    random_pairs: float
    clean: str = ""
    nicknamed: str = ""
    after_training: list[Any] = field(default_factory=list)


def febrl() -> Model:
    typo = edits(1, "damerau_levenshtein")
    return Model(
        [ladder("given_name", alike(.92), crossed("surname"), alike(.8)),
         ladder("surname", alike(.92), crossed("given_name"), alike(.8)),
         ladder("date_of_birth", typo, edits(2), frequencies=False), ladder("street_number"),
         ladder("address_1", alike(.92), crossed("address_2"), alike(.8)),
         ladder("address_2", alike(.92), alike(.8)), ladder("suburb", alike(.92), alike(.8)),
         ladder("postcode", typo), ladder("state"),
         ladder("soc_sec_id", typo, edits(2), frequencies=False)],
        block="soc_sec_id; given_name; surname; date_of_birth; postcode; address_1; suburb;"
              + swapped("given_name", "surname"),
        sure="soc_sec_id; given_name+surname+date_of_birth; date_of_birth+postcode", recall=0.9,
        train_on="date_of_birth; postcode", random_pairs=1e6)


def fake() -> Model:
    return Model(
        [ladder("first_name", alike(.9), crossed("surname"), alike(.75)),
         ladder("surname", alike(.9), crossed("first_name"), alike(.75)),
         comparisons.DateOfBirthComparison("dob", input_is_string=True),
         ladder("city", alike(.88)), comparisons.EmailComparison("email")],
        block="1 = 1",
        sure="l.first_name = r.first_name and levenshtein(l.dob, r.dob) <= 1;"
             "l.surname = r.surname and levenshtein(l.dob, r.dob) <= 1;"
             "l.first_name = r.first_name and levenshtein(l.surname, r.surname) <= 2; email",
        recall=0.7, train_on="dob; email", random_pairs=1e6)


def historical() -> Model:
    area = "substr(postcode_fake,1,3)"
    return Model(
        [ladder("first_name", NICKNAME, alike(.9), alike(.75)),
         ladder("surname", alike(.92), alike(.8)), ladder("dob", edits(1), edits(2)),
         comparisons.PostcodeComparison("postcode_fake"), ladder("birth_place"),
         ladder("occupation"), ladder("gender")],
        block="substr(first_name,1,3)+substr(surname,1,4); surname+dob; first_name+dob;"
              "postcode_fake+first_name; postcode_fake+surname; dob+birth_place;"
              f"{area}+dob; {area}+first_name; {area}+surname;"
              "substr(first_name,1,2)+substr(surname,1,2)+substr(dob,1,4); postcode_fake;"
              "surname+birth_place; surname+occupation; first_name+birth_place",
        sure="first_name+surname+dob; substr(first_name,1,2)+surname+substr(postcode_fake,1,2);"
             "dob+postcode_fake",
        recall=0.6, train_on="first_name+surname; postcode_fake", random_pairs=3e6,
        nicknamed="first_name")


def penalty_for_relatives() -> Any:
    """Splink counts a shared surname, address and landline as independent evidence."""
    same_name = " or ".join(condition.format(A="first_name_l", B="first_name_r") for condition in (
        "{A} = {B}", NICKNAME, alike(.8), edits(1), crossed("last_name"), crossed("middle_name"),
        INITIAL))
    other_name = ("first_name_l is not null and first_name_r is not null"
                  f" and not coalesce({same_name}, false)")
    other_birth = f"levenshtein(dob_l, dob_r) > 2 and not {DAY_MONTH.format(A='dob_l', B='dob_r')}"
    bits = [(levels.CustomLevel(f"({other_name}) and ({other_birth})"), -40),
            (levels.CustomLevel(other_name), -25), (levels.CustomLevel(other_birth), -15),
            (levels.ElseLevel(), 0)]
    return comparisons.CustomComparison(
        [level.configure(m_probability=.5 * 2 ** weight, u_probability=.5, fix_m_probability=True,
                         fix_u_probability=True) for level, weight in bits],
        output_column_name="relative")


def customers() -> Model:
    street = "street"
    for word, short in zip("street avenue road drive lane court".split(),
                           "st ave rd dr ln ct".split()):
        street = f"replace({street}, ' {word}', ' {short}')"
    near = alike(.9).format(A="street_l", B="street_r")
    place = comparisons.CustomComparison(
        [levels.NullLevel("street"), levels.CustomLevel("street_l = street_r and zip_l = zip_r"),
         levels.CustomLevel(f"(zip_l = zip_r or city_l = city_r) and {near}"),
         levels.ExactMatchLevel("zip", term_frequency_adjustments=True),
         levels.ExactMatchLevel("city", term_frequency_adjustments=True), levels.ElseLevel()],
        output_column_name="place")
    return Model(
        [ladder("first_name", NICKNAME, alike(.9), crossed("last_name"), INITIAL, alike(.8)),
         ladder("last_name", alike(.9), crossed("first_name"), alike(.8)),
         ladder("middle_name", INITIAL), ladder("gender", frequencies=False),
         ladder("dob", DAY_MONTH, edits(1), edits(2), frequencies=False), place,
         ladder("phone", edits(2), frequencies=False), ladder("email", edits(2))],
        block="email; phone; street+zip; dob+last_name; dob+first_name; dob+zip;"
              "first_name+last_name; last_name+zip; first_name+street;"
              + swapped("first_name", "last_name"),
        sure="first_name+last_name+dob; email+first_name; phone+dob", recall=0.7,
        train_on="first_name+last_name; dob+zip", random_pairs=3e6,
        clean=f"regexp_replace({street}, ' (apt |#|unit ).*', '') as street,"
              "nullif(dob, '1900-01-01') as dob,"
              "nullif(right(regexp_replace(phone, '[^0-9]', '', 'g'), 10), '0000000000') as phone,"
              "nullif(email, 'none@none.example') as email",
        nicknamed="first_name", after_training=[penalty_for_relatives()])


MODELS: dict[str, Callable[[], Model]] = {
    model.__name__: model for model in (febrl, fake, historical, customers)}


def load(database: Any, model: Model, path: str, nicknames: str) -> None:
    raw = database.read_csv(path, header=True, all_varchar=True)
    rows = raw.project(", ".join("id" if name == "id" else f'lower(trim("{name}")) as "{name}"'
                                 for name in raw.columns))
    if model.clean:
        rows = rows.project(f"* replace ({model.clean})")
    if model.nicknamed:
        database.execute("create table nick as select name1, list(name2) nicks"
                         " from read_csv(?, header=true) group by 1", [nicknames])
        rows = database.sql("select rows.*, coalesce(nicks, []) nicks from rows"
                            f" left join nick on name1 = {model.nicknamed}")
    rows.create("people")


def train(database: Any, model: Model) -> Any:
    settings = splink.SettingsCreator(
        link_type="dedupe_only", unique_id_column_name="id", comparisons=model.compare,
        blocking_rules_to_generate_predictions=rules(model.block), retain_matching_columns=False)
    linker = splink.Linker("people", settings, db_api=splink.DuckDBAPI(database))
    logging.getLogger("splink").setLevel(logging.WARNING)
    linker.training.estimate_probability_two_random_records_match(rules(model.sure), model.recall)
    linker.training.estimate_u_using_random_sampling(max_pairs=model.random_pairs, seed=1)
    for rule in rules(model.train_on):
        linker.training.estimate_parameters_using_expectation_maximisation(
            rule, estimate_without_term_frequencies=True)
    if not model.after_training:
        return linker
    fitted = linker.misc.save_model_to_json()
    fitted["comparisons"] += [added.get_comparison("duckdb").as_dict()
                              for added in model.after_training]
    return splink.Linker("people", fitted, db_api=splink.DuckDBAPI(database))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("nicknames", help="CSV with the columns name1 and name2")
    arguments = parser.parse_args()
    database, model = duckdb.connect(), MODELS[arguments.model]()
    load(database, model, arguments.input, arguments.nicknames)
    linker = train(database, model)
    scored = linker.inference.predict(threshold_match_probability=THRESHOLD)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(
        scored, threshold_match_probability=THRESHOLD)
    database.sql(f"select id, cluster_id as cluster from {clusters.physical_name}").write_csv(
        arguments.output, header=True)


if __name__ == "__main__":
    main()
