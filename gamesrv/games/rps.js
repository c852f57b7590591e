// Two hands that shake and show, the score, and a button for each pick.

const HANDS = { r: "✊", p: "✋", s: "✌️" };
const NAMES = { r: "Rock", p: "Paper", s: "Scissors" };
const COLOURS = ["#4fe0b0", "#ff7597"];
const [WIDTH, HEIGHT] = [540, 560];
const SHAKE_MS = 450;
const CHOICES = [..."rps"].map((input, index) => {
  return { input, label: NAMES[input], x: 20 + index * 172, y: 400, width: 156, height: 144 };
});

function write(pen, text, x, y, size, colour = "#f4f2ff", most = WIDTH) {
  pen.font = `700 ${size}px system-ui, sans-serif`;
  pen.fillStyle = colour;
  pen.fillText(text, x, y, most);
}

function box(pen, { x, y, width, height }, colour, radius = 22) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

function hand(pen, pick, x, y, size, angle) {
  pen.save();
  pen.translate(x, y);
  pen.scale(angle < 0 ? -1 : 1, 1);
  pen.rotate(Math.abs(angle));
  write(pen, HANDS[pick], 0, size * 0.06, size);
  pen.restore();
}

export function cover(pen) {
  box(pen, { x: 0, y: 0, width: 320, height: 150 }, "#5b3a8f", 0);
  [..."rps"].forEach((pick, index) => {
    box(pen, { x: 22 + index * 96, y: 33, width: 84, height: 84 }, "#ffffff22", 42);
    hand(pen, pick, 64 + index * 96, 75, 50, 0.15);
  });
}

export default function (stage) {
  let view = null;
  let before = [0, 0];
  let thrownAt = -Infinity;

  const scorer = () => view.scores.findIndex((score, seat) => score > before[seat]);

  function paintSide(pen, seat, x, now) {
    const shake = (now - thrownAt) / SHAKE_MS;
    const isShaking = shake < 1;
    const hasScored = !isShaking && shake < 6 && scorer() === seat;
    write(pen, view.names[seat] ?? "The server", x, 36, 20, COLOURS[seat], 230);
    write(pen, (isShaking ? before : view.scores)[seat], x, 88, 58);
    const disc = { x: x - 92, y: 128, width: 184, height: 184 };
    box(pen, disc, COLOURS[seat] + (hasScored ? "aa" : "22"), 92);
    // A quick rival has picked again before the last round has been seen.
    const shown = !isShaking && (shake < 6 || !view.picked[seat]) && view.rounds.at(-1)?.[seat];
    const lift = isShaking
      ? 30 * Math.abs(Math.sin(shake * 3 * Math.PI))
      : 3 * Math.sin(now / 350 + seat);
    hand(pen, shown || "r", x, 220 - lift, 104, x < WIDTH / 2 ? 1.2 : -1.2);
    const note = NAMES[shown] ?? (!isShaking && view.picked[seat] && "Picked ✓");
    if (note) write(pen, note, x, 338, 20, shown ? "#aeaad6" : COLOURS[seat]);
  }

  function paintChoices(pen) {
    for (const choice of CHOICES) {
      const isPicked = view.pick === choice.input;
      const middle = choice.x + choice.width / 2;
      pen.globalAlpha = view.over || (view.pick && !isPicked) ? 0.35 : 1;
      box(pen, choice, isPicked ? "#ffc94d" : "#3a3678");
      hand(pen, choice.input, middle, choice.y + 56, 60, 0);
      write(pen, choice.label, middle, choice.y + 118, 21, isPicked ? "#271b00" : "#f4f2ff");
    }
  }

  function paintRounds(pen, left) {
    view.rounds.slice(-7).forEach((round, index, all) => {
      const x = WIDTH / 2 + (index - (all.length - 1) / 2) * 70;
      box(pen, { x: x - 30, y: 410, width: 60, height: 120 }, "#1e1c42", 16);
      hand(pen, round[left], x, 442, 32, 0);
      hand(pen, round[1 - left], x, 498, 32, 0);
    });
  }

  stage.canvas(WIDTH, HEIGHT, (pen, now) => {
    if (!view) return;
    const left = view.seat ?? 0;
    box(pen, { x: 0, y: 0, width: WIDTH, height: 380 }, "#1e1c42");
    paintSide(pen, left, 135, now);
    paintSide(pen, 1 - left, WIDTH - 135, now);
    const age = (now - thrownAt) / SHAKE_MS;
    write(pen, age >= 1 && age < 6 && scorer() < 0 ? "Tie!" : "v", WIDTH / 2, 220, 30, "#aeaad6");
    if (view.seat === null) paintRounds(pen, left);
    else paintChoices(pen);
  });

  return {
    get hint() {
      return view?.pick ? "Waiting for your rival to pick…" : "Pick a hand, or press R, P or S.";
    },
    show(next) {
      if (next.turn === view?.turn + 1) {
        [before, thrownAt] = [view.scores, performance.now()];
        [0, 0.15, 0.3].forEach((delay) => stage.tone({ pitch: 220, delay }));
        stage.tone({ pitch: 660, delay: SHAKE_MS / 1000, seconds: 0.2 });
      } else if (next.turn !== view?.turn) {
        thrownAt = -Infinity;
      }
      view = next;
      stage.targets(view.seat === null || view.pick || view.over ? [] : CHOICES);
    },
  };
}
