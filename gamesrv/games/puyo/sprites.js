// How a puyo looks. Each colour has a shape of its own.

export const CELL = 40;
export const COLOURS = { R: "#ff5d73", G: "#4fdc7c", B: "#58a6ff", Y: "#ffd23f", O: "#b9bdd6" };

function polygon(pen, corners, outer, inner = outer) {
  for (let index = 0; index < corners * 2; index += outer === inner ? 2 : 1) {
    const [angle, radius] = [(index * Math.PI) / corners, index % 2 ? inner : outer];
    pen.lineTo(radius * Math.sin(angle), 1 - radius * Math.cos(angle));
  }
}

const SHAPES = {
  R: (pen) => pen.arc(0, 0, 16, 0, 2 * Math.PI),
  G: (pen) => pen.roundRect(-15, -15, 30, 30, 3),
  B: (pen) => {
    pen.moveTo(0, -18);
    pen.arc(0, 3, 14, -0.2 * Math.PI, 1.2 * Math.PI);
  },
  Y: (pen) => polygon(pen, 5, 18, 11.5),
  O: (pen) => polygon(pen, 6, 14),
};

export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function slab(pen, x, y, width, height, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

export function write(pen, text, x, y, size, colour = "#f4f2ff", most = 230) {
  pen.font = `800 ${size}px system-ui, sans-serif`;
  Object.assign(pen, { strokeStyle: "#12112b", lineWidth: size / 5, fillStyle: colour });
  pen.strokeText(text, x, y, most);
  pen.fillText(text, x, y, most);
}

export function paintPuyo(pen, kind, x, y, { scale = 1, squash = 0, isLit = false } = {}) {
  pen.save();
  pen.translate(x, y + squash * 16);
  pen.scale(scale * (1 + squash), scale * (1 - squash));
  pen.fillStyle = pen.strokeStyle = isLit ? "#fff" : COLOURS[kind];
  pen.lineWidth = 5;
  pen.beginPath();
  SHAPES[kind](pen);
  pen.closePath();
  pen.fill();
  pen.stroke();
  for (const side of [-1, 1]) {
    if (kind === "O") {
      slab(pen, side * 6 - 4, -1, 8, 3, 1, "#3c3f5e");
    } else {
      disc(pen, side * 6, 1, isLit ? 7 : 5.6, "#fff");
      disc(pen, side * 5, 1.5, 3, "#12112b");
    }
  }
  pen.restore();
}

/** Queued nuisance, in coins of 30, 6 and 1. */
export function paintTray(pen, count, x, y) {
  let [left, shown] = [count, 0];
  for (const [worth, scale] of [
    [30, 1],
    [6, 0.8],
    [1, 0.5],
  ]) {
    for (; left >= worth && shown < 5; left -= worth, shown++) {
      if (worth === 30) disc(pen, x + (shown + 0.5) * CELL, y, 20, COLOURS.R);
      paintPuyo(pen, "O", x + (shown + 0.5) * CELL, y, { scale });
    }
  }
  if (count) write(pen, count, x + 5.5 * CELL, y, 21, COLOURS.R, CELL);
}
