// The statistics of every target side by side, each against the first.

const NAMING_COLUMNS = ['Pipeline', 'Executable', 'GPU', 'Back end'];
// 1 where more is better, and 0 where neither is. For the rest, less is.
const SENSE = {
  'Subgroups per SIMD': 1,
  'Wave size': 0,
  'VGPRs for more waves': 0
};

function describeChange(value, base) {
  if (base === 0) return 'more';
  if (value >= 2 * base) return `×${(value / base).toFixed(1)}`;
  return `${value > base ? '+' : '−'}${Math.abs(100 * (value / base - 1)).toFixed(1)}%`;
}

function comparedCell(name, value, base) {
  const sense = SENSE[name] ?? -1;
  const differs = sense !== 0 && typeof value === 'number' && typeof base === 'number' && value !== base;
  return html(
      'td', {}, typeof value === 'number' ? thousands(value) : value || '–',
      html('small', {class: sense * (value - base) > 0 ? 'better' : 'worse'}, differs && describeChange(value, base)));
}

function comparisonOf(name, studies) {
  const heads = studies.map(study => html('th', {title: study.products}, labelOf(study)));
  const rows =
      data.columns.filter(column => !NAMING_COLUMNS.includes(column))
          .map(
              column => html(
                  'tr', {}, html('th', {}, column),
                  studies.map(study => comparedCell(column, statistic(study, column), statistic(studies[0], column)))));
  return html('table', {}, html('caption', {}, name), html('tr', {}, html('th'), heads), rows);
}

// Binaries that stand side by side may differ in nothing but their file.
const hasSeveralFiles = data.studies.some(study => statistic(study, 'Pipeline') !== data.title);
const labelOf = study => (hasSeveralFiles ? `${statistic(study, 'Pipeline')}: ${study.target}` : study.target);

class CompareView {
  constructor(page) {
    const isAlone = page.targets.length === 1;
    const note =
        isAlone ? 'To compare, give --gpu A,B or --wave 32,64 or --backend both' : 'Changes are from the first column';
    this.element = panel(
        '', 'Statistics', [span('note', note)],
        html('div', {class: 'scroll'}, comparisonOf(page.study.name, page.targets)));
  }

  start() {}
}
