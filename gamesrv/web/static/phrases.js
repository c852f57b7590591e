// Puts counts, lists and lengths of time into English.

const UNITS = { week: 604800, day: 86400, hour: 3600, minute: 60, second: 1 };

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** Puts seconds into words. It rounds up, so that whoever waits that long has waited enough. */
export function duration(seconds) {
  const step = [UNITS.day, UNITS.hour, UNITS.minute].find((size) => seconds > 2 * size) ?? 1;
  const rounded = Math.max(1, Math.ceil(seconds / step)) * step;
  const [unit, size] = Object.entries(UNITS).find(([, size]) => rounded % size === 0);
  return counted(rounded / size, unit);
}
