// Light around a shape. A canvas's own `shadowBlur` would blur each shape anew on every frame,
// which is too slow for more than a few.

const SPRITE_RADIUS = 32;
const MOST_SPRITES = 256;
/** A disc's share of its glow's radius is rounded to so many steps, so that sprites are shared. */
const STEPS = 16;
/** How far out each of the strokes reaches that make up an outline's glow, and its opacity. */
const RINGS = [
  [1, 0.04],
  [0.7, 0.06],
  [0.44, 0.09],
  [0.2, 0.14],
];

const sprites = new Map();

function makeSprite(colour, share) {
  const sprite = new OffscreenCanvas(2 * SPRITE_RADIUS, 2 * SPRITE_RADIUS);
  const pen = sprite.getContext("2d");
  pen.translate(SPRITE_RADIUS, SPRITE_RADIUS);
  const fading = pen.createRadialGradient(0, 0, share * SPRITE_RADIUS, 0, 0, SPRITE_RADIUS);
  for (const stop of [0, 0.2, 0.4, 0.7, 1]) {
    fading.addColorStop(stop, `rgb(0 0 0 / ${0.55 * (1 - stop) ** 2})`);
  }
  const cover = (style) => {
    pen.fillStyle = style;
    pen.fillRect(-SPRITE_RADIUS, -SPRITE_RADIUS, sprite.width, sprite.height);
  };
  cover(fading);
  pen.globalCompositeOperation = "source-in";
  cover(colour);
  return sprite.transferToImageBitmap();
}

/** Paints the glow of a disc at the pen's origin. */
export function glowingDisc(pen, colour, radius, glow) {
  const outer = radius + glow;
  const step = Math.floor((STEPS * radius) / outer);
  const key = `${step} ${colour}`;
  if (!sprites.has(key)) {
    if (sprites.size >= MOST_SPRITES) sprites.clear();
    sprites.set(key, makeSprite(colour, step / STEPS));
  }
  pen.drawImage(sprites.get(key), -outer, -outer, 2 * outer, 2 * outer);
}

/** Paints the glow of the pen's path, whose own stroke is `width` wide. */
export function glowAround(pen, colour, width, glow) {
  const opacity = pen.globalAlpha;
  pen.strokeStyle = colour;
  for (const [reach, strength] of RINGS) {
    pen.globalAlpha = opacity * strength;
    pen.lineWidth = width + 2 * glow * reach;
    pen.stroke();
  }
  pen.globalAlpha = opacity;
}
