// Runs in the page, for lagged.py. It watches each view that is painted, and plays by those alone.

const RANGE = 650;
const { client } = await import("/static/player.js");
const smoothView = client.smoothView.bind(client);
let onPaint = () => {};
client.smoothView = (now) => {
  const view = smoothView(now);
  if (view?.things[view.followed]) onPaint(view, now);
  return view;
};

const painted = () => new Promise((resolve) => (onPaint = (view, now) => resolve({ view, now })));
const ownOf = (view) => view.things[view.followed];
const ofKind = (view, kind) => Object.values(view.things).filter((one) => one._kind === kind);
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function key(type, code) {
  const key = code === "Space" ? " " : code;
  document.body.dispatchEvent(new KeyboardEvent(type, { code, key, bubbles: true }));
}

/** How far a point is from the nearest wall. */
function gapAt(view, x, y) {
  const gapTo = (wall) =>
    Math.hypot(
      Math.max(0, Math.abs(x - wall.x) - wall.width / 2),
      Math.max(0, Math.abs(y - wall.y) - wall.height / 2),
    );
  return Math.min(...ofKind(view, "Wall").map(gapTo));
}

/** Runs about, and notes how soon each start shows, and the worst step and overlap. */
export async function run(seconds) {
  const ways = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
  const found = { starts: 0, atOnce: 0, atWalls: 0, fastest: 0, deepest: 0, frames: 0 };
  const end = performance.now() + seconds * 1000;
  for (let round = 0; performance.now() < end; round++) {
    await sleep(400);
    let before = await painted();
    const { speed, radius } = before.view.space.steering;
    const { x, y } = ownOf(before.view);
    const edge = Math.min(x, y, before.view.space.width - x, before.view.space.height - y);
    const isFree = Math.min(edge, gapAt(before.view, x, y)) > radius + 1;
    // Every other run is for the nearest wall, so that many of them hit one.
    const distanceTo = (one) => Math.hypot(one.x - x, one.y - y);
    const [wall] = ofKind(before.view, "Wall").sort((a, b) => distanceTo(a) - distanceTo(b));
    const toWall = [ways[wall.x > x ? 1 : 3], ways[wall.y > y ? 2 : 0]];
    const keys = round % 2 ? toWall : [ways[(round / 2) % 4]];
    await sleep(0);
    for (const code of keys) key("keydown", code);
    const stop = before.now + (round % 2 ? 1300 : 500);
    for (let frame = 0; before.now < stop + 300; frame++) {
      const after = await painted();
      const own = ownOf(after.view);
      const step = Math.hypot(own.x - ownOf(before.view).x, own.y - ownOf(before.view).y);
      if (frame === 0 && isFree) {
        found.starts++;
        if (step > 0) found.atOnce++;
      }
      const overlap = radius - gapAt(after.view, own.x, own.y);
      if (overlap > -0.01) found.atWalls++;
      found.frames++;
      found.deepest = Math.max(found.deepest, overlap);
      found.fastest = Math.max(found.fastest, step / ((speed * (after.now - before.now)) / 1000));
      if (after.now > stop) keys.forEach((code) => key("keyup", code));
      before = after;
    }
  }
  return found;
}

/** The nearest tank that no wall is in front of, or nearly so. */
function targetIn(view) {
  const own = ownOf(view);
  const distanceTo = (one) => Math.hypot(one.x - own.x, one.y - own.y);
  function isInTheOpen(tank) {
    for (let share = 0; share <= 1; share += 0.01) {
      const x = own.x + (tank.x - own.x) * share;
      if (gapAt(view, x, own.y + (tank.y - own.y) * share) < 12) return false;
    }
    return tank !== own && distanceTo(tank) > 100 && distanceTo(tank) < RANGE;
  }
  const tanks = ofKind(view, "Tank").filter(isInTheOpen);
  return tanks.sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}

/** Fires the laser at tanks as they were just painted, while running. Gives the targets' seats. */
export async function shoot(count) {
  const ways = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
  const targets = [];
  for (let round = 0; targets.length < count && round < 5 * count; round++) {
    const way = ways[Math.floor(round / 3) % 4];
    key("keydown", way);
    await sleep(300);
    const target = targetIn((await painted()).view);
    if (target) {
      client.setControls({ aim: client.angleTo(target.x, target.y), laser: true });
      client.setControls({ laser: false });
      targets.push(target.seat);
    }
    key("keyup", way);
  }
  await sleep(1000);
  return { targets, shots: client.state.view.data.shots };
}
