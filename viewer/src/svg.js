// The script of the SVG flame graph: zoom and search. The picture is complete without it.

const svgFrames = [...document.querySelectorAll('#frames > svg')].map((node) => {
  const [x, width, y] = ['x', 'width', 'y'].map((key) => parseFloat(node.getAttribute(key) ?? ''));
  return { node, x, width, y, name: node.querySelector('text')?.textContent ?? '' };
});

/** More than the rounding of a position, and less than any width. */
const SLACK = 0.001;

/** @param {(typeof svgFrames)[number]} target */
function zoomTo(target) {
  for (const { node, x, width, y } of svgFrames) {
    const overlaps = x < target.x + target.width - SLACK && x + width > target.x + SLACK;
    const isCaller = y < target.y;
    node.classList.toggle('outside', !overlaps);
    node.classList.toggle('caller', isCaller);
    node.setAttribute('x', `${isCaller ? 0 : ((x - target.x) / target.width) * 100}%`);
    node.setAttribute('width', `${isCaller ? 100 : (width / target.width) * 100}%`);
    node.classList.toggle('narrow', width / target.width < 0.015);
  }
}

/** @param {Element} button */
function search(button) {
  const text = prompt('Search for')?.toLowerCase();
  let [covered, end] = [0, 0];
  // Frames come in preorder, so one that starts before `end` lies within an earlier match.
  for (const { node, x, width, name } of svgFrames) {
    const matches = !text || name.toLowerCase().includes(text);
    node.classList.toggle('unmatched', !matches);
    if (matches && x > end - SLACK) [covered, end] = [covered + width, x + width];
  }
  button.textContent = text ? `Matching frames cover ${covered.toFixed(1)}%` : 'Search';
}

for (const frame of svgFrames) frame.node.addEventListener('click', () => zoomTo(frame));
const searchButton = /** @type {Element} */ (document.getElementById('search'));
searchButton.textContent = 'Search';
searchButton.addEventListener('click', () => search(searchButton));
