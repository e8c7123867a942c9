// The figures at the top of the page.

function card(title, figure, unit, ...details) {
  return html(
      'div', {}, html('h2', {}, title), html('p', {}, html('strong', {}, figure), ` ${unit}`),
      details.map(detail => (typeof detail === 'string' ? html('p', {class: 'faint'}, detail) : detail)));
}

function occupancyCard(study) {
  const waves = statistic(study, 'Subgroups per SIMD');
  const limit = statistic(study, 'Limited by');
  const slots = Array.from({length: study.mostWaves}, (_, i) => html('i', {
                                                        class: i < waves        ? 'taken' :
                                                            i < study.nextWaves ? 'next' :
                                                                                  ''
                                                      }));
  return card(
      'Occupancy', `${waves} of ${study.mostWaves}`, limit ? `waves, limited by ${limit}` : 'waves',
      html('div', {class: 'slots'}, slots), html('p', {}, study.advice));
}

function spillCard(study) {
  const spills = statistic(study, 'Spilled VGPRs') || statistic(study, 'Spilled SGPRs');
  const [figure, ...rest] = spills ? study.spills.split(' ') : [study.spills];
  return card(
      'Spills and memory', span(spills ? 'alarm' : '', figure), rest.join(' '),
      `Scratch: ${thousands(statistic(study, 'Scratch size'))} B a wave`,
      `LDS: ${thousands(statistic(study, 'LDS size'))} B a workgroup`);
}

function cycleCard(study) {
  const busiest = statistic(study, 'Busiest unit');
  const units =
      study.units.filter(unit => unit.cycles)
          .flatMap(unit => [span('faint', unit.name), meter('cycles', unit.cycles / busiest, thousands(unit.cycles))]);
  return html(
      'div', {class: 'split'},
      card(
          'Estimated cycles', thousands(statistic(study, 'Estimated cycles')), '', 'for one wave alone',
          counted(statistic(study, 'Instructions'), 'instruction')),
      html('div', {class: 'units', title: 'The cycles for which one wave keeps each unit busy'}, units));
}

function makeCards(study) {
  const {vgprs, sgprs} = study;
  const cards = [
    occupancyCard(study),
    card(
        'VGPRs', span('vgpr', statistic(study, 'VGPRs')), 'allocated', `${vgprs.inUse} in use`,
        `${vgprs.peak} live at the peak`),
    card('SGPRs', span('sgpr', sgprs.inUse), 'in use', `${sgprs.peak} live at the peak`),
    spillCard(study),
    cycleCard(study),
  ];
  for (const each of cards) each.classList.add('card');
  return cards;
}
