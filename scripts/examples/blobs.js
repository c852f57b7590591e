// Draws blobs.py. Your own blob is predicted, and the others are smoothed.

const [WIDTH, HEIGHT] = [760, 640];
const [DASH_TICKS, DASH_ENDS] = [50, 42];
const GRID = 100;
// The pointer moves far more often than the server takes inputs.
const AIM_MILLISECONDS = 80;
// The pointer's distance from the blob at which it runs at full speed.
const FULL_SPEED = 70;

const blobsIn = (view) => Object.assign({}, ...view.areas.map((area) => area.blobs));
const within = (low, number, high) => Math.min(Math.max(number, low), high);
// A blob that was eaten comes back under a new key, so it does not glide across the arena.
const shapeOf = (seat, { name, born, at, aim, mass, radius, dash }) => [
  `${seat} ${born}`,
  { seat: String(seat), name, at, aim, mass, radius, dash },
];

/** `Blob.move` and `Blobs.play`, for the blob that the view follows. */
export function moved(view, steps) {
  const blob = blobsIn(view)[view.follows];
  if (!blob) return {};
  let { at, aim, dash } = blob;
  for (const { inputs } of steps) {
    for (const input of inputs) {
      if (input === "dash") dash ||= DASH_TICKS;
      else aim = input.split(" ").map(Number);
    }
    const speed = (12 - Math.floor(blob.radius / 16)) * (dash > DASH_ENDS ? 2 : 1);
    const length = Math.max(9, Math.sqrt(aim[0] ** 2 + aim[1] ** 2));
    at = at.map((n, axis) =>
      within(0, n + Math.trunc((aim[axis] * speed) / length), view.size - 1),
    );
    dash = Math.max(0, dash - 1);
  }
  return Object.fromEntries([shapeOf(view.follows, { ...blob, at, aim, dash })]);
}

function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function paintPellet(pen, [x, y], now) {
  const [hue, radius] = [(x * 7 + y * 13) % 360, 5.5 + Math.sin(now / 300 + x)];
  disc(pen, x, y, radius * 2, `hsl(${hue} 90% 65% / 0.14)`);
  disc(pen, x, y, radius, `hsl(${hue} 90% 68%)`);
}

function paintBlob(pen, { name, at: [x, y], aim, radius, dash }, colour, now, isThreat) {
  const [across, down] = aim.map((part) => (part * radius) / Math.max(9, Math.hypot(...aim)));
  pen.globalAlpha = 0.18;
  for (let ghost = 1; dash > DASH_ENDS - 2 && ghost < 4; ghost++) {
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
  Object.fromEntries(view.leaders.map(([seat, , mass]) => [seat, mass]));

export function cover(pen) {
  paintFloor(pen, 400);
  for (let n = 1; n < 16; n++) paintPellet(pen, [(n * 83) % 320, (n * 47) % 150], 0);
  paintBlob(pen, { name: "", at: [115, 78], aim: [9, 0], radius: 50, dash: 0 }, "#ff7597", 0);
  paintBlob(pen, { name: "", at: [240, 70], aim: [9, -3], radius: 22, dash: 50 }, "#4fe0b0", 0);
}

export default function (stage) {
  let view;
  let news = { text: "", until: 0 };
  let [wanted, aimedAt] = [null, 0];
  const own = stage.predict(moved);
  const all = stage.smooth((next) =>
    Object.fromEntries(Object.entries(blobsIn(next)).map((entry) => shapeOf(...entry))),
  );

  function paintScores(pen, me) {
    pen.fillStyle = "#0b0a1faa";
    pen.fillRect(WIDTH - 200, 10, 190, 16 + 24 * view.leaders.length);
    pen.font = "600 16px system-ui";
    view.leaders.forEach(([seat, name, mass], rank) => {
      Object.assign(pen, { fillStyle: stage.colour(seat), textAlign: "left" });
      pen.fillText(name, WIDTH - 188, 30 + 24 * rank, 125);
      pen.textAlign = "right";
      pen.fillText(mass, WIDTH - 22, 30 + 24 * rank);
    });
    Object.assign(pen, { font: "700 30px system-ui", fillStyle: "white", textAlign: "center" });
    pen.fillText(Math.round(me.mass), WIDTH / 2, HEIGHT - 48);
    if (performance.now() < news.until) pen.fillText(news.text, WIDTH / 2, 180, WIDTH - 40);
    pen.fillStyle = me.dash ? "#ffffff55" : "#ffc94d";
    pen.fillRect(WIDTH / 2 - 60, HEIGHT - 26, 120 * (1 - me.dash / DASH_TICKS), 8);
  }

  stage.canvas(WIDTH, HEIGHT, (pen, now) => {
    if (!view) return;
    const blobs = Object.values(all());
    const [predicted] = stage.seat === null ? [] : Object.values(own());
    const me = predicted ?? blobs.find(({ seat }) => seat === String(view.follows)) ?? blobs[0];
    if (!me) return;
    if (wanted && now - aimedAt > AIM_MILLISECONDS && wanted !== me.aim.map(Math.round).join(" ")) {
      stage.play(wanted);
      aimedAt = now;
    }
    pen.fillStyle = "#0b0a1f";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.save();
    pen.translate(WIDTH / 2 - me.at[0], HEIGHT / 2 - me.at[1]);
    paintFloor(pen, view.size);
    for (const pellet of view.areas.flatMap((area) => area.pellets)) {
      // The server has yet to say so, but those under your blob are eaten.
      const distance = Math.hypot(pellet[0] - me.at[0], pellet[1] - me.at[1]);
      if (distance > me.radius && distance < WIDTH) paintPellet(pen, pellet, now);
    }
    const others = blobs.filter(({ seat }) => seat !== me.seat);
    for (const blob of [...others, me].sort((a, b) => a.mass - b.mass)) {
      paintBlob(pen, blob, stage.colour(Number(blob.seat)), now, me.mass * 1.2 < blob.mass);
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
