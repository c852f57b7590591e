// A result in words.

export function verdict(names, winners) {
  if (winners.length) return `${winners.map((seat) => names[seat]).join(" and ")} won`;
  return names.length > 1 ? "A draw" : "Game over";
}
