// Applies what match_service/pages/changes.py works out.

/**
 * The new value. The old one is left as it was, and shares all that did not change.
 * @param {any} old
 * @param {any} changes
 * @returns {any}
 */
export function changed(old, changes) {
  if (Array.isArray(changes)) return changes[0];
  const value = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, inner] of Object.entries(changes)) value[key] = changed(old[key], inner);
  return value;
}
