// What the browser remembers. Where storage is forbidden, it lasts until the page closes.

function shelf(storage) {
  const fallback = new Map();
  return {
    get(key) {
      try {
        return JSON.parse(window[storage].getItem(key));
      } catch {
        return fallback.get(key) ?? null;
      }
    },
    set(key, value) {
      fallback.set(key, value);
      try {
        window[storage].setItem(key, JSON.stringify(value));
      } catch {
        // The fallback has it.
      }
    },
  };
}

export const lasting = shelf("localStorage");
const thisTab = shelf("sessionStorage");

// An account is shared by all tabs. A guest belongs to one, so that two tabs can play each
// other, and is parked when that tab closes, for the next one to take up.

export function savedLogin() {
  const [own, parked] = [thisTab.get("guest"), lasting.get("parked")];
  if (parked && (!own || own.token === parked.token)) {
    thisTab.set("guest", parked);
    lasting.set("parked", null);
  }
  return own ?? lasting.get("account") ?? thisTab.get("guest");
}

export function saveLogin(login) {
  thisTab.set("guest", login?.guest ? login : null);
  if (!login?.guest) {
    lasting.set("account", login);
    lasting.set("parked", null);
  }
}

addEventListener("pagehide", () => {
  const guest = thisTab.get("guest");
  if (guest && !lasting.get("account")) lasting.set("parked", guest);
});
