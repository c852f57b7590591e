// What the browser remembers. Where storage is forbidden, it lasts until the page closes.

const MOST_RECENT = 50;
const fallback = new Map();

export const lasting = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return fallback.get(key) ?? null;
    }
  },
  set(key, value) {
    fallback.set(key, value);
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // The fallback has it.
    }
  },
};

/** Makes a store of values by numeric id, which keeps only the latest. */
export function recent(key) {
  const all = () => lasting.get(key) ?? [];
  return {
    get: (id) => all().findLast(([one]) => one === Number(id))?.[1],
    set: (id, value) => lasting.set(key, [...all(), [Number(id), value]].slice(-MOST_RECENT)),
  };
}
