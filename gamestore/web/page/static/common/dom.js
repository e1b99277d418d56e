// Building and updating elements. A string only ever becomes a text node or an attribute's value.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "onfocus", "onpointerenter"];

const isGiven = (value) => value !== null && value !== undefined && value !== false;
const nodes = (children) => children.flat(Infinity).filter(isGiven);

function built(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  element.classList.add(...classes);
  Object.entries(attributes).filter(([, value]) => isGiven(value)).forEach(([name, value]) => {
    if (typeof value === "function") element[name] = value;
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  });
  element.append(...nodes(children));
  return element;
}

/** `h("p.note", { id: "x" }, "text", child)`. Attributes and children that are null or false are left out. */
export const h = (selector, attributes = {}, ...children) =>
  built((tag) => document.createElement(tag), selector, attributes, children);

export const svg = (selector, attributes = {}, ...children) =>
  built((tag) => document.createElementNS(SVG, tag), selector, attributes, children);

export const fill = (parent, ...children) => parent.replaceChildren(...nodes(children));

/** Like `fill`, but keeps the elements that are there, so that a push loses neither the focus nor a tap. */
export function update(parent, ...children) {
  const present = [...parent.childNodes];
  const wanted = nodes(children).map((child) => (child instanceof Node ? child : new Text(child)));
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, index) => (present[index] ? become(present[index], node) : parent.append(node)));
}

function become(node, wanted) {
  if (node.nodeName !== wanted.nodeName || node.dataset?.card !== wanted.dataset?.card) {
    node.replaceWith(wanted);
  } else if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
  } else {
    node.getAttributeNames().filter((name) => !wanted.hasAttribute(name)).forEach((name) => node.removeAttribute(name));
    [...wanted.attributes]
      .filter(({ name, value }) => node.getAttribute(name) !== value)
      .forEach(({ name, value }) => node.setAttribute(name, value));
    HANDLERS.forEach((name) => (node[name] = wanted[name]));
    update(node, [...wanted.childNodes]);
  }
}

export const times = (count, make) => Array.from({ length: Math.max(count, 0) }, (_, index) => make(index));
