// Chooses the shader, the target and the view.

const VIEWS = [
  {name: 'Code', View: CodeView},
  {name: 'Control flow', View: FlowView},
  {name: 'Compare', View: CompareView},
  {name: 'Passes', View: PassesView, isOffered: study => study.passes.length > 0},
];

class Page {
  constructor() {
    this.names = [...new Set(data.studies.map(study => study.name))];
    this.tab = VIEWS[0];
    document.title = `${data.title} - wavecc report`;
    document.getElementById('theme').addEventListener('click', () => this.switchTheme());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw());
    this.chooseStudy(data.studies[0]);
  }

  get targets() {
    return data.studies.filter(study => study.name === this.study.name);
  }

  chooseStudy(study) {
    this.study = study;
    this.row = study.vgprs.peakRow;
    this.draw();
  }

  chooseShader(name) {
    const studies = data.studies.filter(study => study.name === name);
    this.chooseStudy(studies.find(study => labelOf(study) === labelOf(this.study)) ?? studies[0]);
  }

  chooseTab(tab) {
    this.tab = tab;
    this.draw();
  }

  showRow(row) {
    this.row = row;
    this.chooseTab(VIEWS[0]);
  }

  switchTheme() {
    const {style} = document.documentElement;
    const isDark =
        style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    style.colorScheme = isDark ? 'light' : 'dark';
    this.draw();
  }

  draw() {
    const {study, names, targets} = this;
    const put = (id, ...children) => document.getElementById(id).replaceChildren(...children);
    const tabs = VIEWS.filter(tab => tab.isOffered?.(study) ?? true);
    if (!tabs.includes(this.tab)) this.tab = tabs[0];
    put('title', statistic(study, 'Pipeline'));
    put('shaders', choices(names, names.indexOf(study.name), i => this.chooseShader(names[i])));
    put('targets', choices(targets.map(labelOf), targets.indexOf(study), i => this.chooseStudy(targets[i])));
    put('tabs', choices(tabs.map(tab => tab.name), tabs.indexOf(this.tab), i => this.chooseTab(tabs[i])));
    put('cards', ...makeCards(study));
    const view = new this.tab.View(this);
    put('view', view.element);
    view.start();
  }
}

new Page();
