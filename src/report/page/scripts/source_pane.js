// The source files, one after another, with what each line costs.

// A file whose text is missing, or ends early, still gets the lines that have code.
function sourceEntries(linesWithCode) {
  const entries = [];
  data.files.forEach((file, index) => {
    const own = linesWithCode.filter(line => fileOfLine(line) === file).sort((a, b) => a - b);
    if (own.length === 0) return;
    entries.push({heading: file.lines.length ? file.name : `${file.name} (not found; name its folder with -I)`});
    file.lines.forEach((_, i) => entries.push({line: index * FILE_STEP + i + 1}));
    for (const line of own)
      if (line % FILE_STEP > file.lines.length) entries.push({line});
  });
  return entries;
}

const columnTitles = (...titles) =>
    html('div', {class: 'row columns'}, titles.map(([text, title]) => html('span', {class: 'cell', title}, text)));

const NO_SOURCE = 'This code has no source lines. Give GLSL or HLSL, or a binary that was compiled with -g. ' +
    'The LLVM back end keeps none.';

class SourcePane {
  constructor(view) {
    this.view = view;
    this.entries = sourceEntries([...view.lines.keys()]);
    this.indexOfLine = new Map(this.entries.map((entry, i) => [entry.line, i]));
    this.mostCycles = largest([...view.lines.values()].map(cost => cost.cycles));
    this.list = new List(this.entries.length, index => this.makeRow(this.entries[index]));
    const titles = columnTitles(
        ['held', 'Registers that hold the line\'s values at the chosen instruction'],
        ['cycles', 'The line\'s share of the estimated cycles'], ['instr', 'Instructions that come from the line'],
        ['line']);
    const content = this.entries.length ? [titles, this.list.element] : [html('p', {class: 'empty'}, NO_SOURCE)];
    this.element = panel('source', 'Source', [span('note', 'Click a line again for its next code')], ...content);
  }

  makeRow({heading, line}) {
    if (!line) return html('div', {class: 'row heading'}, heading);
    const {view} = this;
    const cost = view.lines.get(line);
    const held = view.holders.get(line)?.length;
    return html(
        'div', {
          class: `row ${cost ? 'linked' : ''} ${line === view.line ? 'chosen' : ''}`,
          click: cost && unlessSelecting(() => view.chooseLine(line))
        },
        meter(`cell ${view.bank.colour}`, held / view.mostHeld, held),
        meter('cell cycles', cost?.cycles / this.mostCycles, cost && percent(cost.cycles / view.cycles)),
        span('cell', cost?.rows.length), span('cell faint', line % FILE_STEP),
        span(cost ? 'text' : 'text faint', textOfLine(line)));
  }

  reveal(line) {
    this.list.reveal(line ? this.indexOfLine.get(line) : undefined);
  }
}
