// The view that links source, assembly and the live registers through one chosen instruction.

const BANKS = [
  {key: 'vgprs', name: 'VGPRs', prefix: 'v', colour: 'vgpr'},
  {key: 'sgprs', name: 'SGPRs', prefix: 's', colour: 'sgpr'},
];
const LAUNCH = -1;  // In place of a source line.

// The rows and the cycles of each source line.
function costsByLine(study) {
  const lines = new Map();
  study.rows.cycles.forEach((cycles, row) => {
    const line = lineOfRow(study, row);
    if (!line) return;
    if (!lines.has(line)) lines.set(line, {rows: [], cycles: 0});
    lines.get(line).rows.push(row);
    lines.get(line).cycles += cycles;
  });
  return lines;
}

// For each source line, those of its values that are live at a row.
function holdersAt(study, {ranges}, row) {
  const holders = new Map();
  for (let i = 0; i < ranges.length; i += 4) {
    if (row < ranges[i + 1] || row >= ranges[i + 2]) continue;
    const writer = ranges[i + 3];
    const line = writer < 0 ? LAUNCH : lineOfRow(study, writer);
    if (!holders.has(line)) holders.set(line, []);
    holders.get(line).push({number: ranges[i], writer});
  }
  return holders;
}

// "v0 v[4:7]".
function nameRegisters(prefix, values) {
  const runs = [];
  for (const number of values.map(value => value.number).sort((a, b) => a - b)) {
    if (runs.at(-1)?.last === number - 1)
      runs.at(-1).last = number;
    else
      runs.push({first: number, last: number});
  }
  return runs.map(({first, last}) => (first === last ? prefix + first : `${prefix}[${first}:${last}]`)).join(' ');
}

class CodeView {
  // The page keeps the chosen row, for the other views.
  constructor(page) {
    this.page = page;
    this.study = page.study;
    this.cycles = statistic(this.study, 'Estimated cycles');
    this.lines = costsByLine(this.study);
    this.bank = BANKS[0];
    this.graph = new PressureGraph(this);
    this.source = new SourcePane(this);
    this.assembly = new AssemblyPane(this);
    this.bankChoice = html('div');
    this.moment = html('div', {class: 'bar-title moment'});
    this.holderList = html('div', {class: 'holders'});
    this.element = html(
        'div', {class: 'code'}, this.graph.element, this.source.element, this.assembly.element,
        panel('live', 'Live here', [this.bankChoice], this.moment, this.holderList));
  }

  get row() {
    return this.page.row;
  }
  get liveness() {
    return this.study[this.bank.key];
  }
  rowsOfLine(line) {
    return this.lines.get(line)?.rows ?? [];
  }
  start() {
    this.chooseRow(this.row);
  }

  chooseRow(row) {
    this.page.row = row;
    this.line = lineOfRow(this.study, row);
    this.holders = holdersAt(this.study, this.liveness, row);
    this.mostHeld = largest([...this.holders.values()].map(values => values.length));
    this.drawHolders();
    this.source.reveal(this.line);
    this.assembly.reveal(row);
  }

  // Goes to the line's first instruction, and from there to each later run of them.
  chooseLine(line) {
    const rows = this.rowsOfLine(line);
    const later = rows.find((row, i) => row > this.row && rows[i - 1] !== row - 1);
    this.chooseRow((line === this.line ? later : undefined) ?? rows[0]);
  }

  chooseBank(index) {
    const wasAtPeak = this.row === this.liveness.peakRow;
    this.bank = BANKS[index];
    this.chooseRow(wasAtPeak ? this.liveness.peakRow : this.row);
  }

  // This keeps the chosen instruction, so that one can look through all that is live at it.
  showMaker(line, values) {
    this.line = line;
    this.source.reveal(line);
    this.assembly.reveal(Math.min(...values.map(value => value.writer)));
  }

  makeHolder(line, values) {
    const registers = nameRegisters(this.bank.prefix, values);
    const place = line > 0 ? placeOfLine(line) : line === LAUNCH ? 'the launch' : 'no source line';
    const text = line > 0 ? textOfLine(line).trim() : '';
    return html(
        'div', {
          class: line === LAUNCH ? 'holder' : 'holder linked',
          title: `${registers}\n${text}`,
          click: line === LAUNCH ? undefined : () => this.showMaker(line, values)
        },
        meter(this.bank.colour, values.length / this.mostHeld, values.length),
        span('clip faint', `${place} `, span(this.bank.colour, registers)), span('clip', text));
  }

  drawHolders() {
    const {live, peak, peakRow} = this.liveness;
    this.bankChoice.replaceChildren(
        choices(BANKS.map(bank => bank.name), BANKS.indexOf(this.bank), index => this.chooseBank(index)));
    this.moment.replaceChildren(
        span('clip', html('b', {}, `${live[this.row]} ${this.bank.name}`), ', by source line'),
        live[this.row] === peak ? span(`tag ${this.bank.colour}`, 'peak') :
                                  html('button', {click: () => this.chooseRow(peakRow)}, 'To the peak'));
    const largestFirst = [...this.holders].sort((a, b) => b[1].length - a[1].length || a[0] - b[0]);
    this.holderList.replaceChildren(...largestFirst.map(([line, values]) => this.makeHolder(line, values)));
  }
}
