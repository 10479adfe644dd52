// Picks the form of a name that fits. The forms come from `shorter_forms` in `crates/analysis`.

/** @import { Named } from './types.js' */

/** No letter has fewer pixels, so a text that is too long even at this width is not measured. */
const NARROWEST_LETTER = 3;

/**
 * The longest form that fits. If none does, a path loses its start and anything else its end.
 * @param {Named} named
 * @param {number} room
 * @param {(text: string) => number} widthOf
 */
export function fitted({ name, shorter = [] }, room, widthOf) {
  const most = Math.max(1, Math.floor(room / NARROWEST_LETTER));
  const isPath = name.startsWith('/');
  const forms = isPath ? [name] : [name, ...shorter];
  const whole = forms.find((form) => form.length <= most && widthOf(form) <= room);
  if (whole !== undefined) return whole;

  const shortest = forms[forms.length - 1];
  for (let length = Math.min(most, shortest.length - 1); length > 0; ) {
    const cut = isPath ? `…${shortest.slice(-length)}` : `${shortest.slice(0, length)}…`;
    const width = widthOf(cut);
    if (width <= room) return cut;
    // Guess the length that fits from the width of this one.
    length = Math.min(length - 1, Math.ceil((length * room) / width));
  }
  return '…';
}
