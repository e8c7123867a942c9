// A scrolling list that has elements only for the rows in view, so its length costs nothing.

const ROW_HEIGHT = 19;  // As in the style sheet.
const SPARE_ROWS = 6;

class List {
  constructor(count, makeRow, drawn = () => {}) {
    Object.assign(this, {count, makeRow, drawn, first: 0, end: 0});
    this.rows = html('div', {class: 'rows'});
    this.element = html(
        'div', {class: 'list', tabindex: 0, scroll: () => this.draw()},
        html('div', {style: `position: absolute; width: 1px; height: ${count * ROW_HEIGHT}px`}), this.rows);
    whenResized(this.element, () => this.draw());
  }

  // The first row in view, and the one after the last.
  visible() {
    const {scrollTop, clientHeight} = this.element;
    return [
      Math.floor(scrollTop / ROW_HEIGHT), Math.min(Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT), this.count)
    ];
  }

  // Rows that stay in view keep their elements.
  draw() {
    const [top, bottom] = this.visible();
    const [first, end] = [Math.max(top - SPARE_ROWS, 0), Math.min(bottom + SPARE_ROWS, this.count)];
    if (first >= this.end || end <= this.first) {
      this.rows.replaceChildren();
      this.first = this.end = first;
    }
    for (; this.first < first; ++this.first) this.rows.firstChild.remove();
    for (; this.end > end; --this.end) this.rows.lastChild.remove();
    while (this.first > first) this.rows.prepend(this.makeRow(--this.first));
    while (this.end < end) this.rows.append(this.makeRow(this.end++));
    this.rows.style.top = `${first * ROW_HEIGHT}px`;
    this.drawn();
  }

  // It also makes the rows anew.
  reveal(index) {
    const [top, bottom] = this.visible();
    if (index !== undefined && (index < top || index >= bottom - 1))
      this.element.scrollTop = index * ROW_HEIGHT - this.element.clientHeight / 2;
    this.end = 0;
    this.draw();
  }
}

// A drag that selects text is no click.
const unlessSelecting = action => () => getSelection().isCollapsed && action();
