// All content is added as text nodes. Nothing here parses HTML, so nothing from a cluster can become markup.

export const byId = id => document.getElementById(id);

const nodesOf = children => [children].flat(Infinity).filter(Boolean).map(child => (child instanceof Node ? child : new Text(child)));

/** Takes a tag with its classes, as in "span.pill.bad". Children that are false or absent are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.').filter(Boolean);
  const element = document.createElement(tag);
  element.classList.add(...classes);
  nodesOf(children).forEach(child => element.append(child));
  return element;
}

/** Sets attributes, but for those that are false or absent. */
export function having(attributes, element) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0) element.setAttribute(name, value === true ? '' : value);
  }
  return element;
}

export const link = (href, ...children) => having({href}, el('a', children));

/** An element with a key stays the same element through every update, wherever it moves among its siblings. */
export const keyed = (key, element) => having({'data-key': key}, element);

/**
 * Makes the children of an element like those given, and touches only what differs, so that focus and selected text
 * survive. An element can thus outlive the data that it was made from: listen on the document, not on it.
 */
export function draw(parent, ...children) {
  const old = identify([...parent.childNodes]);
  const wanted = identify(nodesOf(children));
  old.forEach((node, identity) => wanted.has(identity) || node.remove());
  // Moving a node drops its focus and selection, so its siblings are moved around it.
  const inUse = [getSelection().isCollapsed ? null : getSelection().anchorNode, document.activeElement];
  let next = parent.firstChild;
  for (const [identity, fresh] of wanted) {
    const node = old.has(identity) ? update(old.get(identity), fresh) : fresh;
    if (node === next || (inUse.some(part => node.contains(part)) && isAfter(node, next))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const isAfter = (node, other) => other && other.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;

function identify(nodes) {
  const counts = new Map();
  return new Map(nodes.map(node => {
    const name = `${node.nodeName} ${node.dataset?.key ?? ''}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${name} ${counts.get(name)}`, node];
  }));
}

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return node;
  if (node instanceof Text) {
    node.data = fresh.data;
    return node;
  }
  node.getAttributeNames().filter(name => !fresh.hasAttribute(name)).forEach(name => node.removeAttribute(name));
  for (const {name, value} of fresh.attributes) {
    // The content security policy allows styles only through the object model.
    if (name === 'style') node.style.cssText = fresh.style.cssText;
    else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  draw(node, [...fresh.childNodes]);
  return node;
}
