// The control-flow graph. Blocks stand in address order, indented by what encloses them. Branches go down on the right,
// and loops go back on the left. That takes no search, and only what is in view is drawn.

const FLOW = {
  width: 640,
  height: 44,
  gap: 18,
  indent: 22,
  deepest: 8,
  track: 12,
  margin: 16,
  characters: 84
};

// Arcs to one block share a track: the innermost on which the longest of them crosses no shorter one. This returns how
// many tracks there are.
function assignTracks(arcs, blockCount) {
  const longest = new Map(arcs.sort((a, b) => a.end - a.first - (b.end - b.first)).map(arc => [arc.to, arc]));
  const taken = new Array(blockCount).fill(0);  // For the gap after each block.
  for (const arc of arcs.filter(each => longest.get(each.to) === each)) {
    arc.isLongest = true;
    arc.track = largest(taken.slice(arc.first, arc.end)) + 1;
    taken.fill(arc.track, arc.first, arc.end);
  }
  for (const arc of arcs) arc.track = longest.get(arc.to).track;
  return largest(taken);
}

class FlowView {
  constructor(page) {
    this.page = page;
    const {blocks, rows} = this.study = page.study;
    const arcs =
        blocks.map((block, from) => ({from, to: block.target, divergent: rows.mark[block.end - 1] === 'divergent'}));
    const skips = arcs.filter(arc => arc.to > arc.from).map(arc => ({...arc, first: arc.from, end: arc.to}));
    const loops =
        arcs.filter(arc => arc.to >= 0 && arc.to <= arc.from).map(arc => ({...arc, first: arc.to, end: arc.from + 1}));
    this.depths = this.findDepths(skips, loops);
    this.left = FLOW.margin + FLOW.track * (assignTracks(loops, blocks.length) + 1);
    this.right = this.left + FLOW.width + FLOW.indent * largest(this.depths);
    const width = this.right + FLOW.margin + FLOW.track * (assignTracks(skips, blocks.length) + 1);

    Object.assign(this, {skips, loops});
    this.picture = svg('svg', {class: 'flow', width, height: this.topOf(blocks.length)});
    this.scroller = html('div', {class: 'scroll', scroll: () => this.draw()}, this.picture);
    whenResized(this.scroller, () => this.draw());
    const divergent = arcs.filter(arc => arc.divergent).length;
    const legend = [
      span('note', `${counted(blocks.length, 'block')}; click one for its code`),
      span('faint', `── ${thousands(skips.length + loops.length - divergent)} uniform`),
      span('alarm', `╌╌ ${thousands(divergent)} divergent`), span('alarm', '▢ lanes part in the block')
    ];
    this.element = panel('', 'Control flow', legend, this.scroller);
  }

  start() {
    const chosen = this.study.blocks.findIndex(block => this.page.row < block.end);
    this.scroller.scrollTop = this.topOf(chosen) - this.scroller.clientHeight / 2;
    this.draw();
  }

  draw() {
    const {scrollTop, clientHeight} = this.scroller;
    const blockAt = y => Math.floor(y / (FLOW.height + FLOW.gap));
    const [first, end] = [Math.max(blockAt(scrollTop) - SPARE_ROWS, 0), blockAt(scrollTop + clientHeight) + SPARE_ROWS];
    const shows = arc => (arc.isLongest ? arc.first < end && arc.end >= first : arc.from >= first && arc.from < end);
    const blocks = this.study.blocks.slice(first, end);
    this.picture.replaceChildren(
        ...blocks.flatMap((block, i) => (block.next >= 0 ? [this.fallThrough(first + i, block.next)] : [])),
        ...this.skips.filter(shows).map(arc => this.skip(arc)), ...this.loops.filter(shows).map(arc => this.loop(arc)),
        ...blocks.map((block, i) => this.box(block, first + i)));
  }

  // Several branches to one block make one level.
  findDepths(skips, loops) {
    const changes = new Array(this.study.blocks.length + 1).fill(0);
    const regions = [
      ...new Map(skips.toReversed().map(arc => [arc.to, [arc.from + 1, arc.to]])).values(),
      ...new Map(loops.map(arc => [arc.to, [arc.to, arc.from + 1]])).values()
    ];
    for (const [first, end] of regions) {
      ++changes[first];
      --changes[end];
    }
    let depth = 0;
    return changes.map(change => Math.min(depth += change, FLOW.deepest));
  }

  topOf(block) {
    return FLOW.margin + block * (FLOW.height + FLOW.gap);
  }
  leftOf(block) {
    return this.left + FLOW.indent * this.depths[block];
  }

  // The path ends at x and y, heading along dx and dy.
  edge(path, divergent, x, y, dx, dy) {
    const corner = side => `${x - 7 * dx + 4 * side * dy},${y - 7 * dy + 4 * side * dx}`;
    return svg(
        'g', {class: divergent ? 'edge divergent' : 'edge'}, svg('path', {d: path}),
        svg('polygon', {points: `${x},${y} ${corner(1)} ${corner(-1)}`}));
  }

  fallThrough(from, to) {
    const x = this.left + FLOW.width / 2;
    return this.edge(`M${x},${this.topOf(from) + FLOW.height} V${this.topOf(to)}`, false, x, this.topOf(to), 0, 1);
  }

  skip({from, to, track, divergent}) {
    const [x, y] = [this.leftOf(to) + FLOW.width, this.topOf(to) + 10];
    const start = `M${this.leftOf(from) + FLOW.width},${this.topOf(from) + FLOW.height - 10}`;
    return this.edge(`${start} H${this.right + FLOW.track * (track + 0.5)} V${y} H${x}`, divergent, x, y, -1, 0);
  }

  loop({from, to, track, divergent}) {
    const [x, y] = [this.leftOf(to), this.topOf(to) + 10];
    const start = `M${this.leftOf(from)},${this.topOf(from) + FLOW.height - 10}`;
    return this.edge(`${start} H${this.left - FLOW.track * (track + 0.5)} V${y} H${x}`, divergent, x, y, 1, 0);
  }

  box({name, first, end, runs}, index) {
    const {study, page} = this;
    const {rows} = study;
    const share = rows.cycles.slice(first, end).reduce((a, b) => a + b) / statistic(study, 'Estimated cycles') || 0;
    const placed = rows.line.slice(first, end).findIndex(Boolean);
    const line = placed >= 0 && lineOfRow(study, first + placed);
    const facts = [
      counted(end - first, 'instruction'), `${largest(study.vgprs.live.slice(first, end))} VGPRs`,
      runs > 1 && `counted ×${thousands(runs)}`
    ].filter(Boolean).join(' · ');
    const source = line ? `${placeOfLine(line)}  ${textOfLine(line).trim()}` : rows.text[first];
    const classes = [
      'block', rows.mark.slice(first, end).includes('lanes part') && 'parts',
      page.row >= first && page.row < end && 'chosen'
    ].filter(Boolean).join(' ');
    return svg(
        'g', {
          class: classes,
          transform: `translate(${this.leftOf(index)},${this.topOf(index)})`,
          click: () => page.showRow(first)
        },
        svg('rect', {class: 'box', width: FLOW.width, height: FLOW.height, rx: 4}),
        svg('rect', {class: 'share', x: 2, y: FLOW.height - 4, width: share * (FLOW.width - 4), height: 3}),
        svg('text', {class: 'label', x: 10, y: 17}, name), svg('text', {x: 70, y: 17}, facts),
        svg('text', {class: 'cycles', x: FLOW.width - 10, y: 17, 'text-anchor': 'end'},
            percent(share) && `${percent(share)} of cycles`),
        svg('text', {class: 'faint', x: 10, y: 34}, source.replaceAll('\t', ' ').slice(0, FLOW.characters)));
  }
}
