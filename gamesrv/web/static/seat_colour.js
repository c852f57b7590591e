// Each seat's colour, for its chip and for a game's drawing.

const COLOURS = "#4fe0b0 #ff7597 #ffc94d #6cb8ff #c79bff #ff9d5c #a6e22e #f556f0".split(" ");
// Steps of this angle put each further hue far from those before.
const GOLDEN_ANGLE = 137.5;

export const seatColour = (seat) => COLOURS[seat] ?? `hsl(${seat * GOLDEN_ANGLE} 70% 65%)`;
