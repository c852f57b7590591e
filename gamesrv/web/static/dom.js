// Builds elements, buttons, forms and dialogs. Strings become text nodes, never markup.

import { counted } from "./phrases.js";
import { explain } from "./words.js";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/**
 * Makes an element. `tag` may carry classes, as in "p.hint". Among the `properties`, `role` and
 * keys with a dash are set as attributes. Children may be nested in arrays, and falsy ones other
 * than 0 are left out, so `condition && child` is an optional child.
 */
export function el(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

export function toast(text, kind = "plain") {
  const toasts = document.getElementById("toasts");
  fill(toasts, el(`p.${kind}`, { onanimationend: (event) => event.target.remove() }, text));
}

/** Shows an error as a toast, or as a dialog if its next step leads to another screen. */
export function complain(error) {
  const { text, step } = explain(error);
  if (!step || step[1] === (location.hash || "#/")) return toast(text);
  const next = link(...step, "primary");
  next.onclick = () => box.close();
  const box = dialog("Sorry", el("p", null, text), next);
}

/** Makes a button that ignores presses while its action is under way, and shows what goes wrong. */
export function button(label, action, kind = "plain") {
  let isBusy = false;
  async function onclick() {
    if (isBusy) return;
    isBusy = true;
    try {
      await action();
    } catch (error) {
      complain(error);
    }
    isBusy = false;
  }
  return el(`button.${kind}`, { type: "button", onclick }, label);
}

export const link = (label, href, kind = "plain") => el(`a.button.${kind}`, { href }, label);

/** Makes a form that is not submitted again while `submit` is under way, and shows its error. */
export function form(kind, submit, ...children) {
  const problem = el("p.problem", { role: "alert" });
  let isBusy = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    problem.textContent = "";
    try {
      await submit(event);
    } catch (error) {
      problem.textContent = explain(error).text;
    }
    isBusy = false;
  }
  return el(`form.${kind}`, { onsubmit }, children, problem);
}

export const labelled = (text, control) => el("label", null, el("span", null, text), control);

export function select(choices, value, onchange = null) {
  const options = choices.map((choice) => el("option", { selected: choice === value }, choice));
  return el("select", { onchange }, options);
}

export const dismiss = (label, onclick) =>
  el("button.quiet.dismiss", { type: "button", "aria-label": label, onclick }, "×");

export function dialog(title, ...children) {
  const close = dismiss("Close", () => box.close());
  const properties = { "aria-label": title, onclose: () => box.remove() };
  const box = el("dialog", properties, el("h2", null, title), children, close);
  document.body.append(box);
  box.showModal();
  return box;
}

/** Asks a question, and resolves to true for yes. No has the focus, so a stray key is harmless. */
export function ask(title, text, yes, refusal = "Stay") {
  const no = button(refusal, () => box.close(), "primary");
  const answers = el(
    "div.row",
    null,
    no,
    button(yes, () => box.close("yes")),
  );
  const box = dialog(title, el("p", null, text), answers);
  box.classList.add("question");
  return new Promise((resolve) =>
    box.addEventListener("close", () => resolve(box.returnValue === "yes")),
  );
}

const drawn = new WeakMap();

/**
 * Fills the element with `build()` only if `facts` differ from the last call's, and gives whether
 * it did. Elements that stay keep the focus, and any press that is under way.
 */
export function update(element, facts, build) {
  const key = JSON.stringify(facts);
  if (drawn.get(element) === key) return false;
  drawn.set(element, key);
  fill(element, build());
  return true;
}

export const titled = (name) => name[0].toUpperCase() + name.slice(1);

export { counted };

export const dateAndTime = (date) =>
  new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
