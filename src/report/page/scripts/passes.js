// The program as each pass left it.

class PassesView {
  constructor(page) {
    this.passes = page.study.passes.map(({name, text}) => ({name, lines: text.trimEnd().split('\n')}));
    this.buttons = this.passes.map(
        ({name, lines}, i) =>
            html('button', {click: () => this.choose(i)}, name, span('', counted(lines.length, 'line'))));
    this.text = html('div');
    this.element = html(
        'div', {class: 'passes'}, panel('', 'Passes', [], html('div', {class: 'scroll'}, this.buttons)), this.text);
  }

  start() {
    this.choose(0);
  }

  choose(index) {
    const {name, lines} = this.passes[index];
    const list =
        new List(lines.length, i => html('div', {class: 'row'}, span('cell faint', i + 1), span('text', lines[i])));
    this.buttons.forEach((button, i) => button.setAttribute('aria-pressed', i === index));
    const text = panel('ir', `After ${name}`, [], list.element);
    this.text.replaceWith(text);
    this.text = text;
    list.draw();
  }
}
