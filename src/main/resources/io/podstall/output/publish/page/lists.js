// What the lists share: paging, and what they say when they are empty.

import {withPage} from './address.js';
import {el, having, keyed, link} from './dom.js';
import {number} from './format.js';

/** An empty list is good news, which only live data can give. */
export const empty = (live, text) => el('p.empty', live ? text : 'Not known until this page is live again.');

export function pager(list, noun, {page, pages, size, total}) {
  if (pages === 1) return null;
  const to = (target, text) => keyed(text, target === page
    ? having({role: 'link', 'aria-disabled': 'true', tabindex: -1}, el('a', text))
    : link(withPage(list, target), text));
  return keyed('pager', having({'aria-label': `Pages of ${noun}`}, el('nav.pager',
    el('span.muted', `${number((page - 1) * size + 1)}–${number(Math.min(total, page * size))} of ${number(total)}`),
    to(1, 'First'), to(Math.max(1, page - 1), 'Previous'), to(Math.min(pages, page + 1), 'Next'), to(pages, 'Last'))));
}
