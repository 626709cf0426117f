// Elements are only ever built from nodes and text, never from markup.

const byId = (id) => document.getElementById(id);

// `name` may end in classes, as in "p.note". Children that are false or empty are left out.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
  return element;
}

function described(element, words) {
  element.title = words;
  element.setAttribute("aria-label", words);
  return element;
}

const figure = (number) => String(number).replace("-", "−");

const signed = (number, digits = 0) => {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
};
