// A rule for mu-semtech/delta-notifier: add it to a stack's config/delta/rules.js, in place of any
// other for this service.
export default [
  {
    // Any statement may name a retired IRI, and each rule that fits sends the whole update. So there
    // is one rule, and the service picks out what concerns it without asking the store.
    match: { subject: { type: "uri" } },
    // The host is the service's name in the stack's docker-compose.yml.
    callback: { url: "http://person-reconciliation/delta", method: "POST" },
    // A retry follows only an answer of 500 or more, as from a full queue. A delta that finds the
    // service down is lost, and waits for the next sweep.
    options: { resourceFormat: "v0.0.1", gracePeriod: 1000, ignoreFromSelf: true, retry: 3 },
    retryTimeout: 5000, // The notifier reads it here, and not in `options`.
  },
];
