// Makes elements, and brings the page up to date without replacing what the reader is using.
// A string only ever becomes a text node or an attribute's value, so a name cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */

const SVG_TAGS = ["svg", "path"];

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Element} element @param {string} name @param {string} value */
function setAttribute(element, name, value) {
  // The page's policy forbids the attribute `style`, but not the property.
  if (name === "style") /** @type {HTMLElement} */ (element).style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {string} tag @param {string | Record<string, string>} attributes A string is the class.
 * @param {Child[]} children */
export function make(tag, attributes, ...children) {
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) if (value) setAttribute(element, name, value);
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** Within a screen's height of the screen. @param {Element} element */
export function isNearScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > -innerHeight && top < 2 * innerHeight;
}

/** Stands for the element with this key, which `patch` then leaves as it is. @param {string} key */
export const unchanged = (key) => make("div", { "data-key": key, "data-unchanged": "true" });

/** What tells a node from its siblings. Those that share a key are matched in order. @param {Node} node */
const keyOf = (node) => (node instanceof Element && (node.id || node.getAttribute("data-key"))) || node.nodeName;

/** @param {Node} node @param {Node} wanted */
function update(node, wanted) {
  if (wanted instanceof Element && wanted.hasAttribute("data-unchanged")) return /** @type {ChildNode} */ (node);
  if (node instanceof Element && wanted instanceof Element) {
    for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of wanted.attributes) {
      if (node.getAttribute(name) !== value) setAttribute(node, name, value);
    }
    patch(node, ...wanted.childNodes);
  } else if (node.nodeValue !== wanted.nodeValue) {
    node.nodeValue = wanted.nodeValue;
  }
  return /** @type {ChildNode} */ (node);
}

/** Gives `parent` these children, by changing those that it has. @param {Element} parent @param {Child[]} children */
export function patch(parent, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const node of parent.childNodes) {
    const same = unused.get(keyOf(node));
    if (same) same.push(node);
    else unused.set(keyOf(node), [node]);
  }
  const nodes = children.flatMap((child) => child || []).map((child) => {
    const wanted = typeof child === "string" ? new Text(child) : child;
    const existing = unused.get(keyOf(wanted))?.shift();
    return existing ? update(existing, wanted) : /** @type {ChildNode} */ (wanted);
  });
  for (const node of [...unused.values()].flat()) node.remove();
  if (nodes.length === 0) return;

  // A node that moves loses its focus and selection, so the others move around it.
  const selection = getSelection();
  const inUse = selection?.isCollapsed === false ? selection.anchorNode : document.activeElement;
  const fixed = Math.max(nodes.findIndex((node) => node.contains(inUse)), 0);
  if (nodes[fixed].parentNode !== parent) parent.prepend(nodes[fixed]);
  for (let i = fixed - 1; i >= 0; i--) if (nodes[i].nextSibling !== nodes[i + 1]) nodes[i + 1].before(nodes[i]);
  for (let i = fixed + 1; i < nodes.length; i++) {
    if (nodes[i].previousSibling !== nodes[i - 1]) nodes[i - 1].after(nodes[i]);
  }
}
