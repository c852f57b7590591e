// Puts a match's result into words, as in "alice and bob won".

export function verdict(names, { winners, teams, code }) {
  if (code === "game_failed") return "No result";
  if (!winners.length) return names.length > 1 ? "A draw" : "Game over";
  const named = (seats) => seats.map((seat) => names[seat]);
  if (!teams?.length) return `${named(winners).join(" and ")} won`;
  const members = (team) => named(winners.filter((seat) => teams[seat] === team)).join(", ");
  const sides = [...new Set(winners.map((seat) => teams[seat]))];
  return `${sides.map((team) => `${team} (${members(team)})`).join(" and ")} won`;
}

/** The teams' scores from the highest down, as in "Red 2, Blue 1". It is empty without any. */
export function teamScores(result) {
  const ranked = Object.entries(result.team_scores ?? {}).sort(([, a], [, b]) => b - a);
  return ranked.map(([team, score]) => `${team} ${inFigures(score)}`).join(", ");
}

export const inFigures = (score) => String(Math.round(score * 1000) / 1000);
