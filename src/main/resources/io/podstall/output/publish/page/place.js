// Keeps the reader's place: through updates, and through Back and reload.

const SAVE_MILLIS = 150;

const header = document.querySelector('header');

// The browser would restore the position before the content is there.
history.scrollRestoration = 'manual';

const topOf = element => element.getBoundingClientRect().top;

const isInView = element => topOf(element) >= header.offsetHeight && topOf(element) < innerHeight;

/** Runs a change to the page, and leaves in place what has the focus, or else the first row in view. */
export function keepingPlace(change) {
  const focused = document.activeElement;
  const section = focused.closest('main section');
  const rows = scrollY > 0 ? [...(section ? [focused] : []), ...document.querySelectorAll('details, .finding, .row, h2')] : [];
  const anchors = rows.filter(isInView).map(element => [element, topOf(element)]);
  change();
  if (section && document.activeElement !== focused) {
    (focused.isConnected ? focused : section.querySelector('h2')).focus({preventScroll: true});
  }
  document.documentElement.style.scrollPaddingTop = `${header.offsetHeight + 8}px`;
  const [anchor, top] = anchors.find(([element]) => element.offsetParent) ?? [];
  if (anchor && Math.abs(topOf(anchor) - top) >= 1) scrollBy(0, topOf(anchor) - top);
}

const nameOf = element => `${element.tagName} ${element.dataset.key ?? ''}`;

const childrenNamed = (parent, name) => [...parent.children].filter(child => nameOf(child) === name);

/** The way to an element from the nearest one with an id, since Back draws the element anew. */
function pathTo(element) {
  if (element.id || element === document.body) return {id: element.id, steps: []};
  const {id, steps} = pathTo(element.parentElement);
  const name = nameOf(element);
  return {id, steps: [...steps, [name, childrenNamed(element.parentElement, name).indexOf(element)]]};
}

/** If the element has gone, its section's heading stands in. */
function focusAt({id, steps}) {
  const start = id ? document.getElementById(id) : document.body;
  const found = steps.reduce((parent, [name, index]) => parent && childrenNamed(parent, name)[index], start);
  (found ?? start?.closest('section')?.querySelector('h2'))?.focus({preventScroll: true});
}

export function savePlace() {
  // A window that is being left may have lost its focus already.
  const focus = document.activeElement === document.body ? history.state?.focus : pathTo(document.activeElement);
  history.replaceState({...history.state, scrollY, focus}, '');
}

/** Calls back soon after scrolling has stopped. */
export function afterScrolling(callback) {
  let timer;
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = setTimeout(callback, SAVE_MILLIS);
  });
}

/** Goes to where the reader last was at this address, or else to the row that it opens. */
export function restorePlace() {
  const row = document.querySelector('details[open] > summary');
  if (history.state?.scrollY !== undefined) {
    scrollTo(0, history.state.scrollY);
    if (history.state.focus) focusAt(history.state.focus);
  } else {
    scrollTo(0, 0);
    row?.focus({preventScroll: true});
    if (row && topOf(row) > innerHeight / 2) row.scrollIntoView();
  }
}
