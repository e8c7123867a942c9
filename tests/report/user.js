// What a test does to the page, as a user would. It gives its findings to `finish`.

const all = selector => [...document.querySelectorAll(selector)];
const textsOf = selector => all(selector).map(node => node.textContent);
const withText = (selector, text) => all(selector).find(node => node.textContent.includes(text));
const click = (selector, text) => withText(selector, text).dispatchEvent(new MouseEvent('click', {bubbles: true}));
const press = (selector, key) => all(selector)[0].dispatchEvent(new KeyboardEvent('keydown', {key}));

function search(text) {
  all('input')[0].value = text;
  press('input', 'Enter');
}

function isInView(selector) {
  const node = all(selector)[0];
  const [inner, outer] = [node, node.closest('.list, .scroll')].map(each => each.getBoundingClientRect());
  return inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
}

// WCAG's ratio between an element's text and the nearest background behind it.
function contrastOf(node) {
  const luminance = colour => {
    const [r, g, b] = colour.match(/[\d.]+/g).map(c => (c < 10.3 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  let behind = node;
  while (getComputedStyle(behind).backgroundColor === 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
  const ratio = luminance(getComputedStyle(node).color) / luminance(getComputedStyle(behind).backgroundColor);
  return Math.max(ratio, 1 / ratio);
}

function finish(findings) {
  document.documentElement.textContent = `FINDINGS ${encodeURIComponent(JSON.stringify({errors, findings}))} `;
}
