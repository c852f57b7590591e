// Decides which part of a space is shown, and how large.

/** A space is shown whole if that makes it no smaller than this share of the size that was asked. */
const NEARLY = 0.85;
/** The pixels that are left free around a whole space. */
const RIM = 8;
/** A whole space gives up at most this share of the height to lie clear of the overlay. */
const MOST_COVERED = 0.25;
/** How much of the picture may lie beyond a space's edge, so that nobody plays in its very corner. */
const MOST_BEYOND = 0.3;
/** The camera glides to another thing, and gets two thirds of the way in this time. */
const GLIDE_SECONDS = 0.12;

/** The way from one coordinate to another, the short way round if `lap` is not 0. */
export const wayTo = (from, to, lap) => to - from - (lap && lap * Math.round((to - from) / lap));

/** Where the camera's centre belongs along one axis, if it shows `span` of a space's `length`. */
function centreAlong(place, span, length, { wraps, sight }) {
  // Anywhere but on the followed thing, it would show what is out of sight.
  if (sight) return place;
  if (wraps) return span >= length ? length / 2 : place;
  // Even if the space would fit along this axis, its edge would lie under the overlay or a thumb.
  const nearest = Math.min(span * (0.5 - MOST_BEYOND), length / 2);
  // A thing that has left the space is still followed.
  const within = Math.max(0, Math.min(length, place));
  return Math.max(nearest, Math.min(length - nearest, within)) + place - within;
}

/** The centre and the scale that show all of a space, below the pixels that are `covered`. */
function wholeFraming(space, width, height, covered) {
  const top = Math.min(covered, MOST_COVERED * height) + RIM;
  const fitting = Math.min((width - 2 * RIM) / space.width, (height - top - RIM) / space.height);
  const scale = Math.max(fitting, 1e-9);
  // The space stays in the middle if there is room.
  const lowered = Math.max(0, top - (height - space.height * scale) / 2);
  return { x: space.width / 2, y: space.height / 2 - lowered / scale, scale };
}

/**
 * Gives the centre and the scale for a picture of `width` by `height` pixels, of which the overlay
 * has `covered` so many at the top.
 */
export function framing(space, followed, reach, width, height, covered = 0) {
  const whole = wholeFraming(space, width, height, covered);
  const farthest = Math.max(space.width, space.height) / (space.wraps ? 2 : 1);
  const sight = space.sight < farthest ? space.sight : null;
  if (!followed || !(reach || sight)) return whole;
  // Every shape of screen shows the same area.
  const asked = Math.sqrt(width * height) / (2 * (reach || sight));
  if (!sight && whole.scale >= NEARLY * asked) return whole;
  const scale = Math.max(asked, sight ? Math.max(width, height) / (2 * sight) : 0);
  const limits = { wraps: space.wraps, sight };
  return {
    x: centreAlong(followed.x, width / scale, space.width, limits),
    y: centreAlong(followed.y, height / scale, space.height, limits),
    scale,
  };
}

export class Camera {
  /** The point of the space that is at the picture's centre. */
  x = 0;
  y = 0;
  /** Pixels to a unit of the space. It is 0 until the camera has been aimed. */
  scale = 0;
  #reach;
  #followed;
  /** What is left of the way from where the camera was when it turned to another thing. */
  #glide = { x: 0, y: 0, zoom: 0, since: 0 };

  constructor(reach) {
    this.#reach = reach;
  }

  /** Moves to where it belongs for this view. `now` is in seconds. */
  aim({ space, things, followed }, width, height, covered, now) {
    const goal = framing(space, things[followed], this.#reach, width, height, covered);
    // A glide would cross ground whose things are out of sight.
    if (followed !== this.#followed && this.scale && !space.sight) {
      this.#glide = {
        x: wayTo(goal.x, this.x, space.wraps ? space.width : 0),
        y: wayTo(goal.y, this.y, space.wraps ? space.height : 0),
        zoom: Math.log(this.scale / goal.scale),
        since: now,
      };
    }
    this.#followed = followed;
    const left = Math.exp(Math.min(0, this.#glide.since - now) / GLIDE_SECONDS);
    this.x = goal.x + left * this.#glide.x;
    this.y = goal.y + left * this.#glide.y;
    this.scale = goal.scale * Math.exp(left * this.#glide.zoom);
  }
}
