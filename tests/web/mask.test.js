import assert from "node:assert/strict";
import { test } from "node:test";

import { masked, noteNumber, noteValue } from "../../src/web/lib/mask.js";

const MASK = "••.••.••-•••.••";

test("a national number is masked in every spelling and place", () => {
  const spellings = [
    "02011504469",
    "02.01.15-044.69",
    "020115 044 69",
    "02 01 15 – 044\u00a069",
    "2011504469",
    "0201 1504 469",
    "69122415396",
  ];
  for (const spelling of spellings) {
    for (const frame of ["#", '<http://example.org/rrn/#> skos:notation "#" .', "BE#,#"]) {
      assert.equal(masked(frame.replaceAll("#", spelling)), frame.replaceAll("#", MASK));
    }
  }
  assert.equal(masked("person-7-2011504469 71041212465"), `person-7-${MASK} ${MASK}`);
});

test("a badly mistyped number is masked once it is known as a person's", () => {
  assert.equal(masked("710412124655"), "710412124655");
  noteNumber("71.04.12-124.655");
  assert.equal(masked('"710412124655"'), `"${MASK}"`);
});

test("dates, counts and phone numbers stay readable", () => {
  const days = Array.from({ length: 400 }, (_, day) => new Date(day * 86_400_000).toISOString());
  for (const text of [...days, "20,000 plans", "+32 470 12 34 56", "1042"]) {
    assert.equal(masked(text), text);
  }
});

test("ordinary ids and phones of any length stay readable", () => {
  for (const text of ["32470123456", "+32470123456", "0470123456", "10000000001", "20240115001"])
    assert.equal(masked(text), text);
  const ids = Array.from({ length: 1000 }, (_, i) => String(4_567_890_000 + i));
  assert.deepEqual(ids.map(masked), ids);
});

test("a field's name decides where the digits do not", () => {
  const seen = (field, value) => (noteValue(field, value), masked(value) === value);
  assert(seen("customer_id", "85010100001"));
  assert(seen("international_phone", "12025550100"));
  assert(!seen("id", "85062108842"));
  assert(!seen("national_number", "8506210884"));
});

test("a typed number is masked although it lacks digits", () => {
  noteNumber("64.09.03-20", { isTyped: true });
  assert.equal(masked("Merges of 64090320"), `Merges of ${MASK}`);
});
