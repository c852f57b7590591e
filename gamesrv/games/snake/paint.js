// How the garden and its snakes look. Positions are [row, column], and may be fractions.

export const CELL = 40;
export const COLOURS = ["#4fe0b0", "#ff7597"];
const MARKINGS = ["#16805f", "#ffe1ea"];

export const centre = ([row, column]) => [(column + 0.5) * CELL, (row + 0.5) * CELL];

function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function slab(pen, x, y, width, height, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

export function paintGarden(pen, grid) {
  slab(pen, 0, 0, grid[0].length * CELL, grid.length * CELL, 18, "#142b3a");
  grid.forEach((marks, row) => {
    [...marks].forEach((mark, column) => {
      const [x, y] = [column * CELL, row * CELL];
      if (mark === "#") {
        const isBorder = !row || !column || row === grid.length - 1 || column === marks.length - 1;
        slab(pen, x + 2, y + 5, CELL - 4, CELL - 7, 9, isBorder ? "#23244f" : "#39397a");
        slab(pen, x + 2, y + 2, CELL - 4, CELL - 9, 9, isBorder ? "#363774" : "#6262b8");
      } else if ((row + column) % 2) {
        slab(pen, x, y, CELL, CELL, 0, "#ffffff0a");
      }
    });
  });
}

/** One snake is spotted and the other striped, so that colour is not all that tells them apart. */
export function paintSnake(pen, seat, cells, angle, hasCrashed, now) {
  const points = cells.map(centre);
  pen.save();
  pen.beginPath();
  for (const point of [points[0], ...points]) pen.lineTo(...point);
  Object.assign(pen, { lineCap: "round", lineWidth: 31, strokeStyle: "#0006" });
  pen.stroke();
  Object.assign(pen, { lineWidth: 26, strokeStyle: COLOURS[seat] });
  pen.stroke();
  Object.assign(pen, { lineCap: seat ? "butt" : "round", lineWidth: seat ? 18 : 9 });
  pen.strokeStyle = MARKINGS[seat];
  pen.setLineDash(seat ? [5, 15] : [0.1, 19.9]);
  pen.stroke();
  pen.setLineDash([]);
  pen.translate(...points[0]);
  pen.rotate(angle);
  if (!hasCrashed && (now + seat * 700) % 1800 < 220) slab(pen, 14, -2, 13, 4, 2, "#ff4d4d");
  disc(pen, 0, 0, 17, COLOURS[seat]);
  for (const side of [-8, 8]) {
    disc(pen, 4, side, 6.5, "#fff");
    if (hasCrashed) {
      Object.assign(pen, { font: "900 16px sans-serif", fillStyle: "#12112b" });
      pen.fillText("×", 4, side + 1);
    } else {
      disc(pen, 6, side, 3.3, "#12112b");
    }
  }
  pen.restore();
}

export function paintArrow(pen, cell, angle, colour) {
  pen.save();
  pen.translate(...centre(cell));
  pen.rotate(angle);
  pen.beginPath();
  for (const point of [
    [-4, -8],
    [5, 0],
    [-4, 8],
  ])
    pen.lineTo(...point);
  Object.assign(pen, { lineCap: "round", lineWidth: 4, strokeStyle: colour });
  pen.stroke();
  pen.restore();
}

export function paintRing(pen, cell, radius, colour) {
  pen.beginPath();
  pen.arc(...centre(cell), radius, 0, 2 * Math.PI);
  Object.assign(pen, { lineWidth: 3, strokeStyle: colour });
  pen.stroke();
}

export function paintLabel(pen, [row, column], text, colour) {
  const [x, y] = centre([row + (row > 6 ? 1 : -1), column]);
  slab(pen, x - 25, y - 13, 50, 26, 13, colour);
  Object.assign(pen, { font: "800 15px system-ui, sans-serif", fillStyle: "#12112b" });
  pen.fillText(text, x, y + 1);
}
