// The instructions, with their live registers and cycles.

const TOKEN = /(\.L\d+|\b[vs](?:\d+|\[\d+:\d+\])|\b(?:vcc|exec)(?:_lo|_hi)?\b|(?<![\w.])-?\d[\w.]*)/;
const isSpill = mark => mark === 'scratch' || mark === 'SGPR spill';

class AssemblyPane {
  constructor(view) {
    this.view = view;
    const {blocks, rows} = this.study = view.study;
    this.rowOfLabel = new Map(blocks.map(block => [block.name, block.first]));
    this.entries = [];
    this.indexOfRow = [];
    for (const block of blocks) {
      if (block.name.startsWith('.')) this.entries.push({label: block.name, row: block.first});
      for (let row = block.first; row < block.end; ++row) this.indexOfRow.push(this.entries.push({row}) - 1);
    }
    this.mostCycles = largest(rows.cycles);
    this.list = new List(this.entries.length, index => this.makeRow(this.entries[index]), () => view.graph.draw());
    this.list.element.addEventListener('keydown', event => this.step(event));

    const search = html('input', {
      type: 'search',
      placeholder: 'Find, then Enter',
      'aria-label': 'Find in the assembly',
      keydown: event => event.key === 'Enter' && this.find(search.value, event.shiftKey)
    });
    this.matches = span('note');
    const titles = columnTitles(
        ['offset'], ['line'], ['VGPRs', 'Live before the instruction, or written by it'], ['SGPRs'],
        ['cycles', 'With the stall before it, and times the trips of its loops']);
    this.element = panel('assembly', 'Assembly', [this.matches, search], titles, this.list.element);
  }

  step(event) {
    const distance = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (!distance || !(this.view.row + distance in this.indexOfRow)) return;
    event.preventDefault();
    this.view.chooseRow(this.view.row + distance);
  }

  // The browser's own search sees only the rows in view.
  find(wanted, backwards) {
    const {text, mark} = this.study.rows;
    const found = [...text.keys()].filter(row => text[row].includes(wanted) || mark[row].includes(wanted));
    const row = backwards ? found.findLast(each => each < this.view.row) ?? found.at(-1) :
                            found.find(each => each > this.view.row) ?? found[0];
    this.matches.textContent = found.length ? `${found.indexOf(row) + 1} of ${found.length}` : 'not found';
    if (found.length) this.view.chooseRow(row);
  }

  colour(token, index) {
    if (index % 2 === 0) return token;
    if (token.startsWith('.')) {
      const follow = event => {
        event.stopPropagation();
        if (this.rowOfLabel.has(token)) this.view.chooseRow(this.rowOfLabel.get(token));
      };
      return html('a', {click: follow}, token);
    }
    return span(/^v[\d[]/.test(token) ? 'vgpr' : /^[a-z]/.test(token) ? 'sgpr' : 'number', token);
  }

  makeRow({label, row}) {
    if (label) return html('div', {class: 'row label'}, span('text', `${label}:`));
    const {view, study: {rows, vgprs, sgprs}} = this;
    const line = lineOfRow(this.study, row);
    const state = row === view.row ? 'chosen' : line && line === view.line ? 'related' : '';
    return html(
        'div', {class: `row linked ${state}`, click: unlessSelecting(() => view.chooseRow(row))},
        span('cell faint', hex(rows.offset[row])), span('cell faint', rows.line[row] || ''),
        meter('cell vgpr', vgprs.live[row] / vgprs.peak, vgprs.live[row]),
        meter('cell sgpr', sgprs.live[row] / sgprs.peak, sgprs.live[row]),
        meter('cell cycles', rows.cycles[row] / this.mostCycles, rows.cycles[row] ? compact(rows.cycles[row]) : ''),
        span('text', rows.text[row].split(TOKEN).map((token, i) => this.colour(token, i))),
        rows.mark[row] && span('tag alarm', rows.mark[row]), row === vgprs.peakRow && span('tag vgpr', 'peak'));
  }

  visibleRows() {
    const [top, bottom] = this.list.visible();
    return top < bottom ? [this.entries[top].row, this.entries[bottom - 1].row + 1] : [0, 0];
  }

  reveal(row) {
    this.list.reveal(this.indexOfRow[row]);
  }
}
