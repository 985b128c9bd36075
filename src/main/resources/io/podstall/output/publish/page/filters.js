// The controls that narrow the lists.

import {filters, isFiltered, withFilters} from './address.js';
import {byId, draw, el, having, keyed, link} from './dom.js';
import {number} from './format.js';

export function showFilters({summary}) {
  const filter = filters();
  const chip = name => filter[name] && keyed(name, having(
    {href: withFilters({[name]: ''}), 'aria-label': `Remove the filter ${name} ${filter[name]}`},
    el('a.chip', `${name} `, el('b', filter[name]), ' ×')));
  draw(byId('filters'),
    isFiltered() && keyed('clear', link('#', 'Clear all')),
    ['node', 'cache', 'cause'].map(chip),
    menu('namespace', summary.byNamespace, filter.namespace),
    menu('kind', summary.byKind, filter.kind));
  for (const select of byId('filters').querySelectorAll('select')) {
    const value = filter[select.name] ?? '';
    if (select.value !== value) select.value = value;
  }
}

/** Offers what has open findings, and whatever the address names. */
function menu(name, counts, chosen) {
  const options = new Map(Object.entries(counts));
  if (chosen && !options.has(chosen)) options.set(chosen, 0);
  return keyed(name, having({name, 'aria-label': `Filter by ${name}`}, el('select',
    new Option(`All ${name}s`, ''),
    [...options].map(([value, findings]) => keyed(value, new Option(`${value} (${number(findings)})`, value))))));
}
