// Builds elements. Strings become text nodes, never markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `tag` may carry classes, as in "p.hint". Keys with a dash, and `role`, are attributes. */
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

export const complain = (error) => toast(error.message);

/** It ignores presses while its action is under way, and shows what goes wrong. */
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

export function form(kind, submit, ...children) {
  const problem = el("p.problem", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    problem.textContent = "";
    try {
      await submit(event);
    } catch (error) {
      problem.textContent = error.message;
    }
  }
  return el(`form.${kind}`, { onsubmit }, children, problem);
}

export const labelled = (text, control) => el("label", null, el("span", null, text), control);

export function select(choices, value, onchange = null) {
  const options = choices.map((choice) => el("option", { selected: choice === value }, choice));
  return el("select", { onchange }, options);
}

export function dialog(title, ...children) {
  const close = button("×", () => box.close(), "quiet");
  close.setAttribute("aria-label", "Close");
  const properties = { "aria-label": title, onclose: () => box.remove() };
  const box = el("dialog", properties, el("h2", null, title), children, close);
  document.body.append(box);
  box.showModal();
  return box;
}

export const titled = (name) => name[0].toUpperCase() + name.slice(1);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
