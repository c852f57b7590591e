// The shooter, with the rules of ../../examples/shooter.py, on Colyseus's own inputs and rewinding.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Arena } from "./shooter-arena.js";

const TICK_RATE = 30;
const RELOAD_SECONDS = 0.25;
const RECHARGE_SECONDS = 2;
const RESPAWN_SECONDS = 2;
const BEAM_SECONDS = 0.4;
const SPARKS = { size: 40, seconds: 0.2 };
const WRECK = { size: 140, seconds: 3 };
const BULLET_DAMAGE = 20;
const LASER_DAMAGE = 50;
const BULLET_RADIUS = 4;

const place = () => ({ x: t.float32(), y: t.float32() });
const Wall = schema({ ...place(), width: t.float32(), height: t.float32() }, "Wall");
const Tank = schema(
  {
    ...place(),
    seat: t.uint8(),
    name: t.string(),
    angle: t.float32(),
    health: t.uint8(),
    charged: t.boolean(),
  },
  "Tank",
);
const Bullet = schema({ ...place(), seat: t.uint8(), angle: t.float32() }, "Bullet");
const Beam = schema(
  { ...place(), seat: t.uint8(), angle: t.float32(), length: t.float32() },
  "Beam",
);
const Blast = schema({ ...place(), seat: t.uint8(), size: t.uint8() }, "Blast");
const ShooterState = schema(
  {
    tanks: t.map(Tank),
    bullets: t.map(Bullet),
    beams: t.map(Beam),
    blasts: t.map(Blast),
    walls: t.array(Wall),
    leaders: t.string(),
    feed: t.string(),
  },
  "ShooterState",
);
// The stick is in hundredths, and the aim in thousandths.
const Pad = schema(
  { moveX: t.int8(), moveY: t.int8(), aim: t.int16(), fire: t.boolean(), laser: t.boolean() },
  "Pad",
);

const ticksIn = (seconds) => Math.ceil(seconds * TICK_RATE);

export class Shooter extends Room {
  state = new ShooterState();
  inputs = this.defineInput(Pad);
  // Plain data: what clients need not see, or the server reads often, is cheaper outside the schema.
  players = [];
  flights = new Set();
  feed = [];
  /** What is to be done at each later tick. */
  agenda = new Map();
  ticks = 0;
  lastId = 0;

  onCreate({ players, numbers }) {
    this.maxClients = players;
    this.numbers = numbers;
    this.arena = new Arena(numbers);
    this.state.walls.push(...this.arena.walls.map((wall) => new Wall(wall)));
    this.rewind = this.allowRewindState({ maxRewindMs: 400 });
    this.rewind.attachAll(this.state.tanks, { fields: ["x", "y"] });
  }

  onJoin({ sessionId }, { name }) {
    const player = { sessionId, name, seat: this.players.length, kills: 0, tank: null };
    this.players.push(player);
    this.spawn(player);
    this.rank();
    if (this.players.length === this.maxClients) {
      this.setTimestep(() => this.step(), 1000 / TICK_RATE);
      // One timer a room, as in the arena.
      this.patchRate = null;
    }
  }

  after(seconds, action) {
    const tick = this.ticks + Math.max(1, ticksIn(seconds));
    if (!this.agenda.has(tick)) this.agenda.set(tick, []);
    this.agenda.get(tick).push(action);
  }

  /** Shows a beam or a blast for so long. */
  flash(collection, thing, seconds) {
    const key = String(++this.lastId);
    collection.set(key, thing);
    this.after(seconds, () => collection.delete(key));
  }

  spawn(player) {
    const { seat, name } = player;
    this.arena.putAnywhere(player);
    const { x, y } = player;
    player.reloadedAt = 0;
    player.tank = new Tank({ x, y, seat, name, angle: 0, health: 100, charged: true });
    this.state.tanks.set(String(seat), player.tank);
  }

  step() {
    this.ticks++;
    for (const action of this.agenda.get(this.ticks) ?? []) action();
    this.agenda.delete(this.ticks);
    for (const player of this.players) {
      // Each input is one step of its player's, which is how Colyseus's clients predict.
      for (const pad of this.inputs.get(player.sessionId)) {
        if (player.tank) this.obey(player, pad);
      }
    }
    for (const flight of this.flights) this.fly(flight);
    this.broadcastPatch();
  }

  obey(player, { moveX, moveY, aim, fire, laser }) {
    const { tank } = player;
    if (moveX || moveY) {
      const length = Math.max(100, Math.sqrt(moveX * moveX + moveY * moveY));
      const scale = this.numbers.speed / TICK_RATE / length;
      this.arena.slide(player, moveX * scale, moveY * scale);
      tank.x = player.x;
      tank.y = player.y;
    }
    const angle = aim / 1000;
    tank.angle = angle;
    if (laser && tank.charged) this.fireLaser(player, angle);
    else if (fire && this.ticks >= player.reloadedAt) this.fireBullet(player, angle);
  }

  fireBullet(player, angle) {
    const { x, y, seat } = player;
    const step = this.numbers.bulletSpeed / TICK_RATE;
    const key = String(++this.lastId);
    const bullet = new Bullet({ x, y, seat, angle });
    player.reloadedAt = this.ticks + ticksIn(RELOAD_SECONDS);
    this.state.bullets.set(key, bullet);
    this.flights.add({
      key,
      bullet,
      by: player,
      x,
      y,
      across: Math.cos(angle) * step,
      down: Math.sin(angle) * step,
      endsAt: this.ticks + Math.max(1, Math.ceil(this.arena.clearDistance(player, angle) / step)),
    });
  }

  fireLaser(player, angle) {
    const { x, y, seat, tank } = player;
    const length = this.arena.clearDistance(player, angle);
    tank.charged = false;
    this.after(RECHARGE_SECONDS, () => {
      tank.charged = true;
    });
    this.flash(this.state.beams, new Beam({ x, y, seat, angle, length }), BEAM_SECONDS);
    const seen = this.rewind.lastSeenBy(player.sessionId);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (const target of this.players) {
      if (target === player || !target.tank) continue;
      const across = seen.value(target.tank, "x") - x;
      const down = seen.value(target.tank, "y") - y;
      const ahead = Math.min(Math.max(across * cos + down * sin, 0), length);
      const miss = Math.hypot(across - cos * ahead, down - sin * ahead);
      if (miss <= this.numbers.radius) this.hurt(target, LASER_DAMAGE, player);
    }
  }

  fly(flight) {
    if (this.ticks >= flight.endsAt) return this.land(flight);
    flight.x += flight.across;
    flight.y += flight.down;
    const reach = this.numbers.radius + BULLET_RADIUS;
    for (const target of this.players) {
      const across = target.x - flight.x;
      const down = target.y - flight.y;
      if (across * across + down * down > reach * reach) continue;
      if (target === flight.by || !target.tank) continue;
      this.land(flight);
      return this.hurt(target, BULLET_DAMAGE, flight.by);
    }
    flight.bullet.x = flight.x;
    flight.bullet.y = flight.y;
  }

  land(flight) {
    this.flights.delete(flight);
    this.state.bullets.delete(flight.key);
  }

  hurt(player, damage, by) {
    const { x, y, seat, tank } = player;
    const health = tank.health - damage;
    const { size, seconds } = health > 0 ? SPARKS : WRECK;
    this.flash(this.state.blasts, new Blast({ x, y, seat, size }), seconds);
    if (health > 0) {
      tank.health = health;
      return;
    }
    player.tank = null;
    this.state.tanks.delete(String(seat));
    this.after(RESPAWN_SECONDS, () => this.spawn(player));
    by.kills++;
    this.feed = [...this.feed.slice(-2), `${by.name} ▸ ${player.name}`];
    this.state.feed = this.feed.join("\n");
    this.rank();
  }

  rank() {
    const best = this.players.toSorted((one, other) => other.kills - one.kills).slice(0, 8);
    this.state.leaders = best.map(({ name, kills }) => `${name}  ${kills}`).join("\n");
  }
}
