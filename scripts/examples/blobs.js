// Draws blobs.py. Your own blob is predicted, and the others are smoothed.

const WIDTH = 760;
const HEIGHT = 640;
// These three are as in blobs.py.
const SIZE = 2500;
const DASH_TICKS = 8;
const RECHARGE_TICKS = 50;
const GRID = 100;
// The pointer moves far more often than the server takes inputs.
const AIM_MILLISECONDS = 80;
// The pointer's distance from the blob at which it runs at full speed.
const FULL_SPEED = 70;

const inArena = (coordinate) => Math.min(Math.max(coordinate, 0), SIZE - 1);
const ofKind = (things, kind) => Object.values(things).filter(({ _kind }) => _kind === kind);

/** `Blobs.play` and `Blob.move`, for the player's own blob. */
export function moved({ things, followed }, steps) {
  if (!followed) return null;
  const blob = { ...things[followed] };
  for (const { inputs } of steps) {
    for (const input of inputs) {
      if (input !== "dash") blob.aim = input.split(" ").map(Number);
      else if (!blob.recharge) Object.assign(blob, { dash: DASH_TICKS, recharge: RECHARGE_TICKS });
    }
    const speed = (12 - Math.floor(blob.radius / 16)) * (blob.dash ? 2 : 1);
    const [across, down] = blob.aim;
    const length = Math.max(9, Math.sqrt(across ** 2 + down ** 2));
    blob.x = inArena(blob.x + Math.trunc((across * speed) / length));
    blob.y = inArena(blob.y + Math.trunc((down * speed) / length));
    blob.dash = Math.max(0, blob.dash - 1);
    blob.recharge = Math.max(0, blob.recharge - 1);
  }
  return blob;
}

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

function paintBlob(pen, { name, x, y, aim, radius, dash }, colour, now, isThreat) {
  const [across, down] = aim.map((part) => (part * radius) / Math.max(9, Math.hypot(...aim)));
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

export const scores = (view) =>
  Object.fromEntries(view.data.leaders.map(([seat, , mass]) => [seat, mass]));

export function cover(pen) {
  paintFloor(pen, 400);
  for (let n = 1; n < 16; n++) paintPellet(pen, { x: (n * 83) % 320, y: (n * 47) % 150 }, 0);
  paintBlob(pen, { name: "", x: 115, y: 78, aim: [9, 0], radius: 50, dash: 0 }, "#ff7597", 0);
  paintBlob(pen, { name: "", x: 240, y: 70, aim: [9, -3], radius: 22, dash: 8 }, "#4fe0b0", 0);
}

export default function (stage) {
  let view;
  let news = { text: "", until: 0 };
  let wanted = null;
  let aimedAt = 0;
  const predicted = stage.predict(moved);
  const smoothed = stage.smooth(({ things, followed }) => ({ things, followed }));

  function paintScores(pen, me) {
    pen.fillStyle = "#0b0a1faa";
    pen.fillRect(WIDTH - 200, 10, 190, 16 + 24 * view.data.leaders.length);
    pen.font = "600 16px system-ui";
    view.data.leaders.forEach(([seat, name, mass], rank) => {
      Object.assign(pen, { fillStyle: stage.colour(seat), textAlign: "left" });
      pen.fillText(name, WIDTH - 188, 30 + 24 * rank, 125);
      pen.textAlign = "right";
      pen.fillText(mass, WIDTH - 22, 30 + 24 * rank);
    });
    Object.assign(pen, { font: "700 30px system-ui", fillStyle: "white", textAlign: "center" });
    pen.fillText(Math.round(me.mass), WIDTH / 2, HEIGHT - 48);
    if (performance.now() < news.until) pen.fillText(news.text, WIDTH / 2, 180, WIDTH - 40);
    // The field is private, so watchers do not get it.
    if (me.recharge === undefined) return;
    pen.fillStyle = me.recharge ? "#ffffff55" : "#ffc94d";
    pen.fillRect(WIDTH / 2 - 60, HEIGHT - 26, 120 * (1 - me.recharge / RECHARGE_TICKS), 8);
  }

  stage.canvas(WIDTH, HEIGHT, (pen, now) => {
    if (!view) return;
    const { things, followed } = smoothed();
    const me = stage.seat === null ? things[followed] : predicted();
    if (!me) return;
    if (wanted && now - aimedAt > AIM_MILLISECONDS && wanted !== me.aim.map(Math.round).join(" ")) {
      stage.play(wanted);
      aimedAt = now;
    }
    pen.fillStyle = "#0b0a1f";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.save();
    pen.translate(WIDTH / 2 - me.x, HEIGHT / 2 - me.y);
    paintFloor(pen, SIZE);
    for (const pellet of ofKind(view.things, "Pellet")) {
      // The server has yet to say so, but those under your blob are eaten.
      const distance = Math.hypot(pellet.x - me.x, pellet.y - me.y);
      if (distance > me.radius && distance < WIDTH) paintPellet(pen, pellet, now);
    }
    const others = ofKind(things, "Blob").filter(({ seat }) => seat !== me.seat);
    for (const blob of [...others, me].sort((a, b) => a.mass - b.mass)) {
      paintBlob(pen, blob, stage.colour(blob.seat), now, me.mass * 1.2 < blob.mass);
    }
    pen.restore();
    paintScores(pen, me);
  });

  const canvas = stage.root.querySelector("canvas");
  canvas.style.touchAction = "none";
  canvas.onpointermove = ({ isPrimary, offsetX, offsetY }) => {
    if (!isPrimary) return;
    const scale = WIDTH / canvas.clientWidth;
    const to = [offsetX * scale - WIDTH / 2, offsetY * scale - HEIGHT / 2];
    const length = Math.max(FULL_SPEED, Math.hypot(...to));
    wanted = to.map((part) => Math.round((9 * part) / length)).join(" ");
  };
  canvas.onpointerdown = (event) => {
    if (event.pointerType === "mouse" || !event.isPrimary) stage.play("dash");
    canvas.onpointermove(event);
  };
  // No buttons, so that the pad makes way for the arena.
  stage.targets([]);

  return {
    hint: "Point to steer. Click, or tap with a second finger, to dash. Flee from red rims.",
    press(input) {
      if (input !== "dash") wanted = null;
      stage.play(input);
    },
    show: (next) => (view = next),
    hear({ event, seat, by }) {
      if (event !== "eaten") return;
      const isMe = seat === stage.seat;
      news = { text: isMe ? `${by} ate you` : "Gulp!", until: performance.now() + 1500 };
      stage.tone(isMe ? { pitch: 330, to: 80, seconds: 0.4 } : { pitch: 220, to: 880 });
    },
  };
}
