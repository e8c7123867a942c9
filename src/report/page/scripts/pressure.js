// The graph of live registers along the code, which is also a map of it.

const PLOT = {
  left: 36,
  right: 12,
  top: 16,
  bottom: 16
};

class PressureGraph {
  constructor(view) {
    this.view = view;
    this.study = view.study;
    this.count = this.study.rows.text.length;
    this.colours = new Map();
    this.readout = span('note clip');
    const choose = event => view.chooseRow(this.rowAt(event.offsetX));
    this.canvas = html('canvas', {
      role: 'img',
      'aria-label': 'Live registers along the code',
      pointerdown: choose,
      pointermove: event => (event.buttons & 1 ? choose(event) : this.describe(this.rowAt(event.offsetX))),
      pointerleave: () => this.describe(view.row),
    });
    const legend = [
      span('vgpr', '■ VGPRs'), span('sgpr', '■ SGPRs'), span('cycles', '■ chosen line'),
      span('alarm', '■ scratch, spills'), span('faint', '━ loops')
    ];
    this.element =
        panel('pressure', 'Live registers', [this.readout, ...legend], html('div', {class: 'plot'}, this.canvas));
    whenResized(this.canvas, () => this.draw());
  }

  xOf(row) {
    return PLOT.left + row * this.width / this.count;
  }
  yOf(registers) {
    return this.floor - registers / this.ceiling * (this.floor - PLOT.top);
  }
  rowAt(x) {
    return Math.max(0, Math.min(Math.floor((x - PLOT.left) / this.width * this.count), this.count - 1));
  }

  describe(row) {
    const {vgprs, sgprs, rows} = this.study;
    const line = lineOfRow(this.study, row);
    this.readout.textContent =
        `${line ? placeOfLine(line) : hex(rows.offset[row])}: ${vgprs.live[row]} VGPRs, ${sgprs.live[row]} SGPRs`;
  }

  // The style sheet's colours depend on the theme, which only an element can resolve.
  use(colour, opacity = 1) {
    if (!this.colours.has(colour)) {
      this.canvas.style.color = `var(--${colour})`;
      this.colours.set(colour, getComputedStyle(this.canvas).color);
    }
    this.context.fillStyle = this.context.strokeStyle = this.colours.get(colour);
    this.context.globalAlpha = opacity;
  }

  // Where rows share a pixel the highest shows, so no peak is lost.
  trace(live) {
    const path = new Path2D();
    const step = Math.ceil(this.count / this.width);
    path.moveTo(PLOT.left, this.floor);
    for (let row = 0; row < this.count; row += step) {
      const y = this.yOf(largest(live.slice(row, row + step)));
      path.lineTo(this.xOf(row), y);
      path.lineTo(this.xOf(Math.min(row + step, this.count)), y);
    }
    path.lineTo(this.xOf(this.count), this.floor);
    return path;
  }

  band(first, end, top, height) {
    this.context.fillRect(this.xOf(first), top, Math.max(this.xOf(end) - this.xOf(first), 1.5), height);
  }

  caption(text, x, y, colour) {
    const {context} = this;
    const width = context.measureText(text).width;
    const left = Math.max(PLOT.left + 4, Math.min(x - width / 2, PLOT.left + this.width - width - 4));
    this.use('panel', 0.85);
    context.fillRect(left - 3, y - 7, width + 6, 13);
    this.use(colour);
    context.fillText(text, left, y);
  }

  drawScale() {
    const step = [2, 4, 8, 16, 32, 64].find(each => each * 5 > this.ceiling);
    for (let value = 0; value <= this.ceiling; value += step) {
      this.use('rule');
      this.band(0, this.count, Math.round(this.yOf(value)), 1);
      this.use('faint');
      this.context.fillText(value, PLOT.left - 6 - this.context.measureText(value).width, this.yOf(value));
    }
  }

  drawCurves() {
    const {context, study} = this;
    const vector = this.trace(study.vgprs.live);
    this.use('vgpr', 0.22);
    context.fill(vector);
    this.use('sgpr');
    context.stroke(this.trace(study.sgprs.live));
    this.use('vgpr');
    context.stroke(vector);
  }

  drawGoalAndPeak() {
    const {context, study} = this;
    const goal = statistic(study, 'VGPRs for more waves');
    const peakX = this.xOf(study.vgprs.peakRow + 0.5);
    if (goal) {
      this.use('alarm');
      for (let x = 0; x < this.width - 6; x += 10) context.fillRect(PLOT.left + x, this.yOf(goal), 6, 1);
      const awayFromPeak = peakX > this.width / 2 ? 0 : Infinity;
      this.caption(`${goal} VGPRs for ${study.nextWaves} waves`, awayFromPeak, this.yOf(goal), 'alarm');
    }
    this.caption(`peak ${study.vgprs.peak}`, peakX, this.yOf(study.vgprs.peak) - 9, 'vgpr');
  }

  drawStrips() {
    const {study, view, floor} = this;
    this.use('cycles');
    for (const row of view.rowsOfLine(view.line)) this.band(row, row + 1, floor + 2, 4);
    this.use('alarm');
    study.rows.mark.forEach((mark, row) => isSpill(mark) && this.band(row, row + 1, floor + 7, 3));
    this.use('faint', 0.5);
    study.blocks.forEach((block, i) => {
      if (block.target >= 0 && block.target <= i) this.band(study.blocks[block.target].first, block.end, floor + 11, 3);
    });
  }

  draw() {
    const {canvas, study, view} = this;
    this.width = canvas.clientWidth - PLOT.left - PLOT.right;
    if (this.width <= 0) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    this.context = Object.assign(canvas.getContext('2d'), {font: '11px system-ui, sans-serif', textBaseline: 'middle'});
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.floor = canvas.clientHeight - PLOT.bottom;
    this.ceiling = Math.max(statistic(study, 'VGPRs'), study.vgprs.peak, study.sgprs.peak);
    this.use('faint', 0.13);
    this.band(...view.assembly.visibleRows(), 0, this.floor);
    this.drawScale();
    this.drawCurves();
    this.drawStrips();
    this.use('text');
    this.band(view.row + 0.5, view.row + 0.5, 0, this.floor);
    this.drawGoalAndPeak();
    this.describe(view.row);
  }
}
