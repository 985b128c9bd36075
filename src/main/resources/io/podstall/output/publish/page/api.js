const TIMEOUT_MILLIS = 10_000;
const MAX_LIMIT = 5000;

/** The caller must sign in. The message is empty if no token has been tried. */
export class Refused extends Error {}

/** podstall has not yet seen the whole cluster, so its lists mean nothing. */
export class Starting extends Error {}

/** The token is kept for this tab only. */
export const signIn = token => sessionStorage.setItem('token', token.trim().replace(/^Bearer\s+/i, ''));
export const signOut = () => sessionStorage.removeItem('token');
export const isSignedIn = () => sessionStorage.getItem('token') !== null;

function authorization() {
  if (!isSignedIn()) return {};
  const token = sessionStorage.getItem('token');
  // fetch would fail on some of these just as it does when the network is down.
  if (!/^[!-~]+$/.test(token)) throw new Refused('a token has only ASCII characters, and no spaces');
  return {Authorization: `Bearer ${token}`};
}

/** A parameter that is a list is repeated. */
export async function get(route, parameters, signal) {
  const query = new URLSearchParams(Object.entries(parameters).flatMap(([name, value]) => [value].flat().map(one => [name, one])));
  const response = await fetch(`api/v1/${route}?${query}`, {
    headers: authorization(),
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MILLIS)]),
  });
  // A proxy in between may answer with anything.
  const body = response.headers.get('Content-Type')?.includes('json') ? await response.json() : {};
  const problem = body.error ?? `HTTP status ${response.status}, not from podstall's API`;
  if (response.status === 401 || response.status === 403) throw new Refused(isSignedIn() ? problem : '');
  if (response.status === 431 && isSignedIn()) throw new Refused('it is too long');
  if (response.status === 503 && body.blind) throw new Starting(body.blind.join('; '));
  if (!response.ok || !body.blind) throw new Error(problem);
  return body;
}

/** Every page of a list, as one answer. */
export async function getAll(route, field, parameters, signal) {
  const all = await get(route, {...parameters, limit: MAX_LIMIT}, signal);
  for (let next = all.continue; next; ) {
    const page = await get(route, {...parameters, limit: MAX_LIMIT, continue: next}, signal);
    all[field] = all[field].concat(page[field]);
    next = page.continue;
  }
  return all;
}

/** One page, counted from 1, or the last if the list has shrunk to less. */
export async function getPage(route, parameters, page, size, signal) {
  const answer = await get(route, {...parameters, limit: size, offset: (page - 1) * size}, signal);
  const pages = Math.max(1, Math.ceil(answer.total / size));
  return page > pages ? getPage(route, parameters, pages, size, signal) : {...answer, page, pages, size};
}
