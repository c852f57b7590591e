// Draws blobs.py. The page reads the controls, predicts your own blob and smooths the others.

export const fillsWindow = true;

// The canvas is at least this many units wide and high, and longer along one axis.
const CANVAS = 600;
// These two are as in blobs.py.
const SIGHT = 500;
const RECHARGE_TICKS = 50;
const GRID = 100;

const ofKind = (things, kind) => Object.values(things).filter(({ _kind }) => _kind === kind);

function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function paintPellet(pen, { x, y }, now) {
  const hue = (x * 7 + y * 13) % 360;
  const radius = 5.5 + Math.sin(now / 300 + x);
  disc(pen, x, y, radius * 2, `hsl(${hue} 90% 65% / 0.14)`);
  disc(pen, x, y, radius, `hsl(${hue} 90% 68%)`);
}

function paintBlob(pen, { name, x, y, heading, radius, dash }, colour, now, isThreat) {
  const [across, down] = heading.map((part) => part * radius);
  pen.globalAlpha = 0.18;
  for (let ghost = 1; dash > 0 && ghost < 4; ghost++) {
    disc(pen, x - across * ghost * 0.7, y - down * ghost * 0.7, radius * (1 - ghost / 7), colour);
  }
  pen.globalAlpha = 1;
  pen.beginPath();
  for (let angle = 0; angle < 6.28; angle += 0.1) {
    const edge = radius * (1 + 0.03 * Math.sin(5 * angle + now / 170));
    pen.lineTo(x + edge * Math.cos(angle), y + edge * Math.sin(angle));
  }
  pen.closePath();
  Object.assign(pen, { fillStyle: colour, strokeStyle: isThreat ? "#ff3b5c" : "#ffffff55" });
  pen.lineWidth = 7;
  pen.stroke();
  pen.fill();
  disc(pen, x - radius * 0.4, y - radius * 0.55, radius * 0.18, "#ffffff44");
  for (const side of [-1, 1]) {
    const [eyeX, eyeY] = [x + side * radius * 0.32 + across * 0.25, y + down * 0.25 - radius * 0.1];
    disc(pen, eyeX, eyeY, radius * 0.25, "white");
    disc(pen, eyeX + across * 0.11, eyeY + down * 0.11, radius * 0.13, "#14122b");
  }
  Object.assign(pen, { font: "600 15px system-ui", fillStyle: "#f4f2ff" });
  pen.fillText(name, x, y + radius + 18);
}

function paintFloor(pen, size) {
  pen.fillStyle = "#171638";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "#ffffff0d";
  for (let line = 0; line <= size; line += GRID) {
    pen.fillRect(line - 1, 0, 2, size);
    pen.fillRect(0, line - 1, size, 2);
  }
  Object.assign(pen, { strokeStyle: "#7c6cff", lineWidth: 6 });
  pen.strokeRect(0, 0, size, size);
}

export function cover(pen) {
  paintFloor(pen, 400);
  for (let n = 1; n < 16; n++) paintPellet(pen, { x: (n * 83) % 320, y: (n * 47) % 150 }, 0);
  paintBlob(pen, { name: "", x: 115, y: 78, heading: [1, 0], radius: 50, dash: 0 }, "#ff7597", 0);
  paintBlob(pen, { name: "", x: 240, y: 70, heading: [1, 0], radius: 22, dash: 8 }, "#4fe0b0", 0);
}

export default function (stage) {
  let news = { text: "", until: 0 };
  // Where the corner of the canvas is in the arena, and how much the arena is enlarged.
  let camera = null;

  function paintArena(pen, now, { things, space }, me) {
    paintFloor(pen, space.width);
    for (const pellet of ofKind(things, "Pellet")) {
      // The server has yet to say so, but those under your blob are eaten.
      const distance = Math.hypot(pellet.x - me.x, pellet.y - me.y);
      if (distance > me.radius && distance < 1.5 * SIGHT) paintPellet(pen, pellet, now);
    }
    for (const blob of ofKind(things, "Blob").sort((a, b) => a.mass - b.mass)) {
      paintBlob(pen, blob, stage.colour(blob.seat), now, me.mass * 1.2 < blob.mass);
    }
  }

  function paintScores(pen, { width, height }, leaders, me) {
    pen.fillStyle = "#0b0a1faa";
    pen.fillRect(width - 220, 10, 210, 16 + 24 * leaders.length);
    pen.font = "600 17px system-ui";
    leaders.forEach(([seat, name, mass], rank) => {
      Object.assign(pen, { fillStyle: stage.colour(seat), textAlign: "left" });
      pen.fillText(name, width - 208, 30 + 24 * rank, 145);
      pen.textAlign = "right";
      pen.fillText(mass, width - 22, 30 + 24 * rank);
    });
    Object.assign(pen, { font: "700 30px system-ui", fillStyle: "white", textAlign: "center" });
    pen.fillText(me.mass, width / 2, height - 36);
    if (performance.now() < news.until) pen.fillText(news.text, width / 2, 180, width - 40);
    // The field is private, so watchers do not get it.
    if (me.recharge === undefined) return;
    pen.fillStyle = me.recharge ? "#ffffff55" : "#ffc94d";
    pen.fillRect(width / 2 - 60, height - 16, 120 * (1 - me.recharge / RECHARGE_TICKS), 8);
  }

  stage.canvas(CANVAS, CANVAS, (pen, now, size) => {
    const view = stage.smoothView(now);
    const me = view?.things[view.followed];
    if (!me) return;
    // Whatever the window's shape, it shows no more than the server sends.
    const zoom = Math.max(size.width, size.height) / (2 * SIGHT);
    camera = { x: me.x - size.width / 2 / zoom, y: me.y - size.height / 2 / zoom, zoom };
    pen.save();
    pen.scale(zoom, zoom);
    pen.translate(-camera.x, -camera.y);
    paintArena(pen, now, view, me);
    pen.restore();
    paintScores(pen, size, view.data.leaders, me);
  });

  return {
    hint: "Flee from red rims.",
    show() {},
    pointAt: (clientX, clientY, { x, y }) =>
      camera && { x: camera.x + x / camera.zoom, y: camera.y + y / camera.zoom },
    hear({ event, seat, by }) {
      if (event !== "eaten") return;
      const isMe = seat === stage.seat;
      news = { text: isMe ? `${by} ate you` : "Gulp!", until: performance.now() + 1500 };
      stage.tone(isMe ? { pitch: 330, to: 80, seconds: 0.4 } : { pitch: 220, to: 880 });
    },
  };
}
