// Crowd and near, with the rules of ../blobs.py.
import { Room } from "@colyseus/core";
import { Encoder, schema, StateView, t } from "@colyseus/schema";

// As its documentation advises for a large state, so that no buffer has to grow.
Encoder.BUFFER_SIZE = 256 * 1024;

const WIDTH = 2000;
const ACROSS = 8;
const AREA_WIDTH = WIDTH / ACROSS;

const Blob = schema({ name: t.string(), x: t.uint16(), y: t.uint16(), score: t.uint16() }, "Blob");
const Pellet = schema({ x: t.uint16(), y: t.uint16() }, "Pellet");
const Area = schema({ pellets: t.array(Pellet) }, "Area");
const CrowdState = schema({ blobs: t.array(Blob), pellets: t.array(Pellet) }, "CrowdState");
const NearState = schema({ blobs: t.map(Blob).view(), areas: t.map(Area).view() }, "NearState");

const below = (limit) => Math.floor(Math.random() * limit);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const areaOf = ({ x, y }) => Math.floor(x / AREA_WIDTH) + Math.floor(y / AREA_WIDTH) * ACROSS;
const wrapped = (step) => (step + ACROSS) % ACROSS;
const IN_SIGHT = times(ACROSS ** 2, (area) =>
  times(
    9,
    (n) =>
      wrapped(Math.floor(area / ACROSS) + Math.floor(n / 3) - 1) * ACROSS +
      wrapped((area % ACROSS) + (n % 3) - 1),
  ),
);

function putAnywhere(thing) {
  thing.x = below(WIDTH);
  thing.y = below(WIDTH);
  return thing;
}

function putWithin(area, thing) {
  thing.x = (area % ACROSS) * AREA_WIDTH + below(AREA_WIDTH);
  thing.y = Math.floor(area / ACROSS) * AREA_WIDTH + below(AREA_WIDTH);
  return thing;
}

class Blobs extends Room {
  // Plain data: what clients need not see is cheaper outside the schema.
  movers = [];

  onCreate({ players }) {
    this.maxClients = players;
    this.onMessage(0, (client, speed) => {
      if (speed === 1 || speed === 2 || speed === 3) client.userData.speed = speed;
    });
    this.start();
  }

  onJoin(client, { name }) {
    const blob = putAnywhere(new Blob({ name, score: 0 }));
    this.movers.push((client.userData = { blob, speed: 1, area: -1, view: null }));
    this.joined(client, client.userData);
    if (this.movers.length === this.maxClients) {
      this.setTimestep(() => this.step(), 1000 / 30);
      // One timer a room, as in the arena.
      this.patchRate = null;
    }
  }

  step() {
    for (const { blob, speed } of this.movers) {
      blob.x = (blob.x + speed) % WIDTH;
      blob.y = (blob.y + 1) % WIDTH;
    }
    this.tick();
    this.broadcastPatch();
  }

  rewardSomeone() {
    this.movers[below(this.movers.length)].blob.score++;
  }
}

export class Crowd extends Blobs {
  state = new CrowdState();

  start() {
    this.pellets = times(500, () => putAnywhere(new Pellet()));
    this.state.pellets.push(...this.pellets);
  }

  joined(_, { blob }) {
    this.state.blobs.push(blob);
  }

  tick() {
    for (let n = 0; n < 2; n++) {
      putAnywhere(this.pellets[below(500)]);
      this.rewardSomeone();
    }
  }
}

export class Near extends Blobs {
  state = new NearState();

  start() {
    this.pellets = times(ACROSS ** 2, (area) => times(32, () => putWithin(area, new Pellet())));
    this.areas = this.pellets.map((pellets, index) => {
      const area = new Area();
      area.pellets.push(...pellets);
      this.state.areas.set(String(index), area);
      return area;
    });
  }

  joined(client, mover) {
    this.state.blobs.set(String(this.movers.length), mover.blob);
    mover.view = client.view = new StateView();
    mover.view.add(mover.blob);
    this.cross(mover, areaOf(mover.blob));
  }

  tick() {
    for (const mover of this.movers) {
      const area = areaOf(mover.blob);
      if (area !== mover.area) this.cross(mover, area);
    }
    for (let n = 0; n < 4; n++) {
      const area = below(ACROSS ** 2);
      putWithin(area, this.pellets[area][below(32)]);
      this.rewardSomeone();
    }
  }

  // Views change only here, and only by what comes into sight or leaves it.
  cross(mover, area) {
    const before = IN_SIGHT[mover.area] ?? [];
    const after = IN_SIGHT[area];
    mover.area = area;
    for (const one of before) if (!after.includes(one)) mover.view.remove(this.areas[one]);
    for (const one of after) if (!before.includes(one)) mover.view.add(this.areas[one]);
    for (const other of this.movers) {
      const sees = after.includes(other.area);
      if (other === mover || sees === before.includes(other.area)) continue;
      const change = sees ? "add" : "remove";
      mover.view[change](other.blob);
      other.view[change](mover.blob);
    }
  }
}
