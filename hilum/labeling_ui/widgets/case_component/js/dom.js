// Making elements. Text is always set as text.

/** `tag` may carry classes, as in "div.row.open". A child or a property that is null or false is left out. */
function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".").filter(Boolean);
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [property, value] of Object.entries(properties)) {
    if (value === null || value === undefined) continue;
    if (property.includes("-") || property === "role") element.setAttribute(property, value);
    else element[property] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
}

/** A command has a `name`, a function to `run`, and perhaps `keys`, the first of which its button shows. */
function commandButton(command, properties = {}) {
  const key = command.keys && el("kbd", { "aria-hidden": true }, keyName(command.keys[0]));
  const tag = command.isPrimary ? "button.primary" : "button";
  return el(tag, { onclick: command.run, disabled: command.isOff, ...properties }, command.name, key);
}

function keyName(key) {
  const symbols = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Backspace: "⌫", Escape: "Esc" };
  return key.length === 1 ? key.toUpperCase() : key.replace(/\w+$/, (name) => symbols[name] ?? name);
}

function linked(text, address) {
  return address ? el("a", { href: address }, text) : text;
}

/** Each of the `counts` is a text, or a text with its address. */
function progressBar({ done, total, counts }) {
  const parts = counts.flatMap((count, position) => [position && ", ", linked(...[count].flat())]);
  return el("div.progress", {}, el("span", {}, parts), el("progress", { value: done, max: Math.max(1, total) }));
}

/** A message that stays in view above a case, until the reader does something else. */
class Message {
  element = el("div.message", { role: "alert", hidden: true });

  show(text) {
    this.element.textContent = text ?? "";
    this.element.hidden = !text;
  }
}
