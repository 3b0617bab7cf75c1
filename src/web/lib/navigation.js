// Moves between views. An address is `#/path?query` and holds no personal data.

/** Draws the current view again, with fresh data. From this call on, the old one takes no input. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}

/** @param {string} address */
export function go(address) {
  if (location.hash === address) return refresh();
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Goes to a view with what the user searched for, which may be a name or a number. It is kept
 * with the history entry and not in the address.
 * @param {string} address
 * @param {string} search
 * @param {Record<string, string>} filters
 */
export function goSearching(address, search, filters = {}) {
  history.pushState({ search, filters }, "", address);
  refresh();
}

/** @returns {string} */
export const currentSearch = () => history.state?.search ?? "";

/** @returns {Record<string, string>} */
export const currentFilters = () => history.state?.filters ?? {};
