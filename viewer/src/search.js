// What the text of a search matches, in the viewer and in the SVG.

/** @import { Named } from './types.js' */

/**
 * Plain text matches in any case. `/.../` is a regular expression, and `/.../i` one in any case.
 * @param {string} text
 * @returns {{ test: ((named: Named) => boolean) | null, problem: string }} no test if the text is
 *   empty or has a problem
 */
export function matcher(text) {
  const lower = text.toLowerCase();
  /** @param {string} name */
  let holds = (name) => name.toLowerCase().includes(lower);
  const [, source, flags] = /^\/(.+)\/(i?)$/.exec(text) ?? [];
  try {
    const pattern = source && new RegExp(source, flags);
    if (pattern) holds = (name) => pattern.test(name);
  } catch (error) {
    const cause = /** @type {Error} */ (error).message.split(': ').at(-1);
    return { test: null, problem: `Bad regular expression: ${cause?.toLowerCase()}` };
  }
  /** @param {Named} named */
  const test = ({ name, aliases = [] }) => holds(name) || aliases.some(holds);
  return { test: text ? test : null, problem: '' };
}

/**
 * Picks the match that the user most likely means: one whose name, or a form of it, is exactly
 * `text`. If there is none, it picks the first.
 * @param {Named[]} matches
 * @param {string} text
 * @returns {number} its position
 */
export function bestMatch(matches, text) {
  /** @param {Named} named */
  const forms = ({ name, shorter = [], aliases = [] }) => [name, ...shorter, ...aliases];
  const lower = text.toLowerCase();
  /** @type {((named: Named) => boolean)[]} */
  const tests = [
    ({ name }) => name === text,
    (named) => forms(named).includes(text),
    (named) => forms(named).some((form) => form.toLowerCase() === lower),
    (named) => forms(named).some((form) => form.toLowerCase().endsWith(`::${lower}`)),
  ];
  for (const test of tests) {
    const at = matches.findIndex(test);
    if (at >= 0) return at;
  }
  return 0;
}
