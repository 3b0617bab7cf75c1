// Rules for mu-semtech/delta-notifier: add them to a stack's config/delta/rules.js.
// A person's type, identifier and number can be written in any order, so each is a trigger.
const uri = (value) => ({ type: "uri", value });

export default [
  { predicate: uri("http://www.w3.org/ns/adms#identifier") },
  { predicate: uri("http://www.w3.org/2004/02/skos/core#notation") },
  {
    predicate: uri("http://www.w3.org/1999/02/22-rdf-syntax-ns#type"),
    object: uri("http://www.w3.org/ns/person#Person"),
  },
].map((match) => ({
  match,
  // The host is the service's name in the stack's docker-compose.yml.
  callback: { url: "http://person-reconciliation/delta", method: "POST" },
  // Without `retry`, the notifier drops a delta that a full queue refuses.
  options: { resourceFormat: "v0.0.1", gracePeriod: 1000, ignoreFromSelf: true, retry: 3 },
}));
