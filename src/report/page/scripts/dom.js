// The data, and small ways to make elements. Text only ever becomes a text node.

const data = JSON.parse(document.getElementById('data').textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function')
      node.addEventListener(name, value);
    else if (value !== undefined)
      node.setAttribute(name, value);
  }
  for (const child of children.flat())
    if (child || child === 0) node.append(child);
  return node;
}

// An attribute that is a function listens for the event of its name.
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const span = (classes, ...children) => html('span', {class: classes}, ...children);

const meter = (classes, share, text) =>
    html('span', {class: `meter ${classes}`, style: `--share: ${100 * Math.min(share || 0, 1)}%`}, text);

const panel = (classes, title, extras, ...children) => html(
    'section', {class: `panel ${classes}`}, html('div', {class: 'bar-title'}, html('h2', {}, title), ...extras),
    ...children);

// A row of buttons, or a menu where they would not fit.
function choices(names, chosen, choose) {
  if (names.length > 8) {
    const options = names.map((name, i) => html('option', {selected: i === chosen ? '' : undefined}, name));
    return html('select', {change: event => choose(event.target.selectedIndex)}, options);
  }
  return html(
      'div', {class: 'choices'},
      names.map((name, i) => html('button', {'aria-pressed': i === chosen, click: () => choose(i)}, name)));
}

const thousands = new Intl.NumberFormat('en').format;
const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3}).format;
const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? '' : 's'}`;
const percent = share => (share < 0.0005 ? '' : `${(100 * share).toFixed(1)}%`);
const hex = offset => offset.toString(16).padStart(6, '0');
const largest = values => values.reduce((most, value) => Math.max(most, value), 0);
const statistic = (study, name) => study.statistics[data.columns.indexOf(name)];

// A source line is one number, so that it can be a key. Zero is none.
const FILE_STEP = 2 ** 32;
const lineOfRow = (study, row) => study.rows.line[row] && study.rows.file[row] * FILE_STEP + study.rows.line[row];
const fileOfLine = line => data.files[Math.floor(line / FILE_STEP)];
const textOfLine = line => fileOfLine(line).lines[line % FILE_STEP - 1] ?? '';
const placeOfLine = line => `${fileOfLine(line).name.split(/[/\\]/).pop()}:${line % FILE_STEP}`;

// Calls back when an element gets its size, and whenever that changes, for as long as it is on the page.
function whenResized(element, callback) {
  const observer = new ResizeObserver(() => (element.isConnected ? callback() : observer.disconnect()));
  observer.observe(element);
}
