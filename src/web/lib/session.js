// Who is signed in, and which profile they are looking at.

import { get, withQuery } from "./api.js";

const PROFILE = "reconciler-profile";
/** @type {Role[]} */
const ROLES = ["viewer", "clerk", "admin"];

/** @type {{user?: User, profiles: Profile[]}} */
export const session = { profiles: [] };

/** Open routes also answer a stranger, with less in it. This fails for one. */
export const requireUser = () => get("me");

export async function readSession() {
  // Both are waited for: a refusal that came later would be taken for a token revoked meanwhile.
  const asked = [requireUser(), get("profiles")];
  await Promise.allSettled(asked);
  session.user = undefined;
  const [user, { profiles }] = await Promise.all(asked);
  Object.assign(session, { user, profiles });
}

/** @param {Role} role The least that will do. */
export const may = (role) =>
  session.user !== undefined && ROLES.indexOf(session.user.role) >= ROLES.indexOf(role);

export const currentProfile = () =>
  session.profiles.find(({ name }) => name === sessionStorage.getItem(PROFILE)) ??
  session.profiles[0];

/** @param {string | undefined} name Nothing for the default one. */
export const chooseProfile = (name) => sessionStorage.setItem(PROFILE, name ?? "");

/**
 * @param {string} path
 * @param {Parameters<typeof withQuery>[1]} [query]
 */
export function inProfile(path, query) {
  const profile = currentProfile();
  return withQuery(path, { ...query, profile: profile !== session.profiles[0] && profile.name });
}
