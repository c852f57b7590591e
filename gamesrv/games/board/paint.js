// How gems, pawns and cards look.

export const COLOURS = ["#4fe0b0", "#ff7597", "#ffc94d", "#6cb8ff", "#c79bff", "#ff9d5c"];
const GEM_COLOURS = ["#9fb4d8", "#6fd3f2", "#8fe36b", "#e58bff", "#ffd84d"];
const DARK = "#12112b";

export function write(pen, text, x, y, size, colour = "#f4f2ff") {
  pen.font = `800 ${size}px system-ui, sans-serif`;
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

export function slab(pen, { x, y, width, height }, colour, radius = 12) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

function polygon(pen, points, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.fill();
}

/** The more it is worth, the larger it is. */
export function paintGem(pen, value, x, y) {
  const size = 16 + value * 2.6;
  pen.save();
  pen.translate(x, y);
  pen.scale(size, size);
  const crown = [
    [-1, -0.25],
    [-0.55, -0.8],
    [0.55, -0.8],
    [1, -0.25],
  ];
  polygon(pen, [...crown, [0, 1]], GEM_COLOURS[value - 1]);
  polygon(pen, crown, "#ffffff66");
  polygon(
    pen,
    [
      [1, -0.25],
      [0, 1],
      [0.45, -0.25],
    ],
    "#00000026",
  );
  pen.restore();
  write(pen, value, x, y, 15 + value, DARK);
}

/** Each seat has a letter as well as a colour. */
export function paintPawn(pen, seat, x, y, scale = 1) {
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  slab(pen, { x: -23, y: 19, width: 46, height: 11 }, "#0006", 6);
  polygon(
    pen,
    [
      [-7, -8],
      [7, -8],
      [20, 22],
      [-20, 22],
    ],
    COLOURS[seat],
  );
  slab(pen, { x: -21, y: 17, width: 42, height: 9 }, COLOURS[seat], 5);
  slab(pen, { x: -13, y: -29, width: 26, height: 26 }, COLOURS[seat], 13);
  slab(pen, { x: -8, y: -24, width: 8, height: 8 }, "#fff8", 4);
  write(pen, "ABCDEF"[seat], 0, 12, 19, DARK);
  pen.restore();
}

export function paintCard(pen, value, place, isPlayable) {
  const middle = place.x + place.width / 2;
  slab(pen, { ...place, y: place.y + 4 }, "#0006");
  slab(pen, place, isPlayable ? "#fff6df" : "#8f8bb8");
  write(pen, value, middle, place.y + 34, 40, DARK);
  if (isPlayable) write(pen, "swap", middle, place.y + 68, 15, "#6b5d35");
}
