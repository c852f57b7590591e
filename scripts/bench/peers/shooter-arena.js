// The walls of the shooter's arena, which stop tanks and shots.

const MOST_PUSHES = 4;
/** A tank that rests on a wall may overlap it this much. */
const TOUCH = 0.001;

const clamped = (value, least, most) => Math.min(Math.max(value, least), most);

export class Arena {
  /** `walls` has the centres and sizes of those in one quarter, which the others mirror. */
  constructor({ width, height, radius, range, walls }) {
    this.width = width;
    this.height = height;
    this.radius = radius;
    this.range = range;
    this.walls = walls.flatMap(([x, y, across, down]) =>
      [
        [x, y],
        [width - x, y],
        [x, height - y],
        [width - x, height - y],
      ].map(([x, y]) => ({ x, y, width: across, height: down })),
    );
  }

  /** Gives a tank a place at random, outside the walls. */
  putAnywhere(place) {
    const covers = ({ x, y, width, height }) =>
      Math.abs(place.x - x) <= width / 2 + 1 && Math.abs(place.y - y) <= height / 2;
    do {
      place.x = Math.random() * this.width;
      place.y = Math.random() * this.height;
    } while (this.walls.some(covers));
    // A move of 1 pushes it clear of any wall or edge that it touches.
    this.slide(place, 1, 0);
  }

  /** Moves a tank's place, sliding along the walls and the arena's edges. */
  slide(place, across, down) {
    // No step is long enough to take the tank's centre into a wall.
    const steps = Math.ceil((2 * Math.sqrt(across * across + down * down)) / this.radius);
    for (let step = 0; step < steps; step++) {
      place.x += across / steps;
      place.y += down / steps;
      for (let pushes = 0; pushes < MOST_PUSHES; pushes++) {
        place.x = clamped(place.x, this.radius, this.width - this.radius);
        place.y = clamped(place.y, this.radius, this.height - this.radius);
        if (!this.pushOut(place)) break;
      }
    }
  }

  /** Pushes a tank's place out of a wall that it overlaps, and says whether there was one. */
  pushOut(place) {
    for (const { x, y, width, height } of this.walls) {
      const across = place.x - clamped(place.x, x - width / 2, x + width / 2);
      const down = place.y - clamped(place.y, y - height / 2, y + height / 2);
      const squared = across * across + down * down;
      if (squared === 0 || squared >= (this.radius - TOUCH) ** 2) continue;
      const share = this.radius / Math.sqrt(squared) - 1;
      place.x += across * share;
      place.y += down * share;
      return true;
    }
    return false;
  }

  /** How far a shot from this place goes before it meets a wall or is out of range. */
  clearDistance(place, angle) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    let nearest = this.range;
    for (const { x, y, width, height } of this.walls) {
      const left = (x - width / 2 - place.x) / cos;
      const right = (x + width / 2 - place.x) / cos;
      const top = (y - height / 2 - place.y) / sin;
      const bottom = (y + height / 2 - place.y) / sin;
      const enters = Math.max(Math.min(left, right), Math.min(top, bottom));
      const leaves = Math.min(Math.max(left, right), Math.max(top, bottom));
      if (enters >= 0 && enters <= leaves && enters < nearest) nearest = enters;
    }
    return nearest;
  }
}
