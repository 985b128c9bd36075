// All that the reader has chosen is in the fragment of the URL, as in #namespace=shop&incident=5c1e0f2a9b3d.

/** The API takes each by the same name. */
const FILTERS = ['q', 'node', 'namespace', 'kind', 'cause', 'cache'];
const MAX_FILTER_LENGTH = 400;
const MAX_PAGE = 1_000_000;

/** Each open row costs a request at every update. */
const MAX_OPEN = 10;

const current = () => new URLSearchParams(location.hash.slice(1));

const hrefOf = parameters => `#${parameters.toString().replaceAll('%2F', '/')}`;

export function filters() {
  const all = current();
  return Object.fromEntries(FILTERS.filter(name => all.get(name)?.trim()).map(name => [name, all.get(name).slice(0, MAX_FILTER_LENGTH)]));
}

export const isFiltered = () => Object.keys(filters()).length > 0;

/** The rows that are open: "incident" holds ids, and "ended" the keys of incidents in the history. */
export const opened = name => [...new Set(current().getAll(name))].filter(Boolean).map(key => key.slice(0, 64)).slice(-MAX_OPEN);

/** An incident that comes back has the same id, so its start tells one time from the next. */
export const endedKey = ({id, since}) => `${id}-${Math.floor(Date.parse(since) / 1000)}`;

export const idOfEnded = key => key.split('-')[0];

export const pageOf = list => Math.min(MAX_PAGE, Math.max(1, parseInt(current().get(`page.${list}`), 10) || 1));

/** The address of just these values. */
export const only = values => hrefOf(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));

/** An empty value removes its filter. The lists begin again, with every row closed. */
export const withFilters = changes => only({...filters(), ...changes});

export function withPage(list, page) {
  const all = current();
  all.delete(`page.${list}`);
  if (page > 1) all.set(`page.${list}`, page);
  // Rows that were open on the page before would otherwise be kept at the top of this one.
  if (list === 'incidents') all.delete('incident');
  if (list === 'history') all.delete('ended');
  return hrefOf(all);
}

export function withToggled(name, key) {
  const all = current();
  const keys = opened(name);
  all.delete(name);
  all.delete(`page.${key}`);
  (keys.includes(key) ? keys.filter(other => other !== key) : [...keys, key].slice(-MAX_OPEN)).forEach(one => all.append(name, one));
  return hrefOf(all);
}
