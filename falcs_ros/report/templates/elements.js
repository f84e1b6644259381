// Text only ever enters the page as a text node, so a user's names stay text.
const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const whole = (number) => number.toLocaleString("en");
const signed = (number) => (number < 0 ? "" : "+") + number.toFixed(2);
const physical = (input, scaled) => input.low + scaled * (input.high - input.low);
const reading = (input, scaled) => `${physical(input, scaled).toFixed(2)} ${input.unit}`.trim();
