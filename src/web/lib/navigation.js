// Moves between views. An address is `#/path?query` and holds no personal data.

/** Draws the current view again, with fresh data. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}

/** @param {string} address */
export function go(address) {
  if (location.hash === address) refresh();
  else location.hash = address;
}

/**
 * Goes to a view with what the user searched for, which may be a name or a number. It is kept
 * with the history entry and not in the address.
 * @param {string} address
 * @param {string} search
 */
export function goSearching(address, search) {
  history.pushState({ search }, "", address);
  refresh();
}

/** @returns {string} */
export const currentSearch = () => history.state?.search ?? "";
