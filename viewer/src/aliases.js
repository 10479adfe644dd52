// The other names of a function that the linker merged with identical ones.

/** @import { PageFunction } from './types.js' */

const MOST_LISTED = 8;

/**
 * The number of a function's other names, such as `+2`; empty if there are none.
 * @param {PageFunction} fn
 */
export function aliasBadge({ aliases = [], aliasesCut }) {
  return aliases.length || aliasesCut ? `+${aliases.length || ''}${aliasesCut ? '…' : ''}` : '';
}

/**
 * A line for each of the first names, and one for the rest.
 * @param {PageFunction} fn
 */
export function aliasLines({ aliases = [], aliasesCut }) {
  const lines = aliases.slice(0, MOST_LISTED).map((alias) => `also ${alias}`);
  const unlisted = aliases.length - lines.length;
  if (unlisted > 0) lines.push(`and ${unlisted} more, which the search finds`);
  if (aliasesCut) lines.push('and names that the session does not keep');
  return lines;
}
