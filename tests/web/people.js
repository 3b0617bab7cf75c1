// Made-up people for the store.

export const EX = "http://example.org/";
/** Where the example registry's persons are. */
export const ID = "http://data.example.org/id/";

/** A valid national number. */
export function numberOf(serial) {
  const stem = 700101001 + serial;
  return `${stem}${String(97 - (stem % 97)).padStart(2, "0")}`;
}

/** One record, as TriG. `more` is further predicates and objects. */
export function person(id, { number, given, family, born, graph = `${EX}graph`, more = "" }) {
  const text = JSON.stringify;
  const iri = `<${EX}${id}>`;
  const birth = "http://data.vlaanderen.be/ns/persoon#";
  const triples = [
    `${iri} a <http://www.w3.org/ns/person#Person>`,
    given && `${iri} <http://xmlns.com/foaf/0.1/givenName> ${text(given)}`,
    family && `${iri} <http://xmlns.com/foaf/0.1/familyName> ${text(family)}`,
    number && `${iri} <http://www.w3.org/ns/adms#identifier> <${EX}${id}-id>`,
    number && `<${EX}${id}-id> <http://www.w3.org/2004/02/skos/core#notation> "${number}"`,
    born && `${iri} <${birth}heeftGeboorte> <${EX}${id}-birth>`,
    born && `<${EX}${id}-birth> <${birth}datum> "${born}"`,
    more && `${iri} ${more}`,
  ];
  return `<${graph}> { ${triples.filter(Boolean).join(" . ")} }\n`;
}

/** Two persons who share a valid number. */
export const duplicatePersons = (serial, firstName, otherName = firstName) =>
  [firstName, otherName]
    .map((given, copy) => person(`${serial}-${copy}`, { number: numberOf(serial), given }))
    .join("");

/** Two who share a number and differ in both names, so a sweep holds them. */
export const strangers = (serial) =>
  person(`${serial}-0`, { number: numberOf(serial), given: "An", family: `Aerts ${serial}` }) +
  person(`${serial}-1`, { number: numberOf(serial), given: "Wout", family: "Zegers" });

export const many = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");

export const HTML_NAME = '<img src=x onerror="document.title=1"><b>Bold</b>';
