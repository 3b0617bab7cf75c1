// Calls the service. Paths are relative, so the page also works under a proxy's prefix.

import { refresh } from "./navigation.js";

const TOKEN = "reconciler-token";
const PATIENCE = 1500;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no answer.
   * @param {string} message
   * @param {any} [answer] The whole of it.
   */
  constructor(status, message, answer) {
    super(message);
    this.status = status;
    this.answer = answer;
  }
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 */
export const hasStatus = (error, ...statuses) =>
  error instanceof ApiError && statuses.includes(error.status);

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {string} token Kept until the tab closes. */
export function signIn(token) {
  sessionStorage.setItem(TOKEN, token);
  refresh();
}

/** Loads the page anew, so that the next user finds nothing of this one's work. */
export function signOut() {
  sessionStorage.clear();
  history.replaceState(null, "", "#/");
  location.reload();
}

/**
 * `path?query`, without the parameters that have no value.
 * @param {string} path
 * @param {Record<string, string | number | boolean | null | undefined>} query
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const pairs = given.map((pair) => pair.map((part) => encodeURIComponent(String(part))).join("="));
  return pairs.length ? `${path}?${pairs.join("&")}` : path;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Blob | object} [body] A file is sent as it is, all else as JSON.
 */
export async function call(method, path, body) {
  const headers = new Headers();
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(TOKEN)}`);
  if (body) headers.set("Content-Type", body instanceof Blob ? "text/plain" : "application/json");
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, { method, headers, body: sent }).catch(() => {
    throw new ApiError(0, "The service did not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const detail = answer?.errors?.[0]?.detail ?? `The service answered ${response.status}.`;
  // The token has been revoked under an open view. One that is loading hears of it from the error.
  if (response.status === 401 && document.querySelector("main:not([inert])")) refresh();
  throw new ApiError(response.status, detail, answer);
}

/**
 * @param {Parameters<typeof call>} request
 * @returns {Promise<any>} `null` for an empty answer.
 */
async function json(...request) {
  const text = await (await call(...request)).text();
  return text ? JSON.parse(text) : null;
}

export const get = (/** @type {string} */ path) => json("GET", path);

/**
 * @param {string} path
 * @param {object} [body]
 */
export const remove = (path, body) => json("DELETE", path, body);

/**
 * @param {string} path
 * @param {Blob | object} [body]
 */
export const post = (path, body) => json("POST", path, body);

/**
 * Signs in if the address is the link that `serve` printed, and leaves the overview in its place.
 * A link that no longer works leads to the usual question for the token.
 */
export async function followSignInLink() {
  const code = location.hash.match(/^#\/sign-in\/(\w+)$/)?.[1];
  if (!code) return;
  history.replaceState(null, "", "#/");
  const answer = await post("sign-in", { code }).catch(() => null);
  if (answer) sessionStorage.setItem(TOKEN, answer.token);
}

/**
 * @param {string} path Of JSON Lines.
 * @returns {Promise<any[]>}
 */
export async function getLines(path) {
  const text = await (await call("GET", path)).text();
  return text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

/**
 * Waits for what needs the store, but not so long that a view stays closed while that is away.
 * @param {Promise<unknown>} answer
 */
export const briefly = (answer) =>
  Promise.race([answer, new Promise((wake) => setTimeout(wake, PATIENCE))]);
