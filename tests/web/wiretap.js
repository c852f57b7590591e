// Runs ahead of the page. It notes what the server says and where Puyo's first pair is painted.

// `acks` is the number of the last input that has been acknowledged.
const tap = (globalThis.tap = { acks: 0, compact: 0, whole: 0, damages: false, pairs: [] });

const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(listener) {
    set.call(this, ({ data }) => {
      if (typeof data !== "string") tap.compact++;
      else if (data.startsWith("[")) [tap.acks] = JSON.parse(data);
      else if (data.includes('"event":"frame"')) tap.whole++;
      listener?.({ data: tap.damages && typeof data !== "string" ? data.slice(0, -1) : data });
    });
  },
});

const HALO_RADIUS = 22;
const { arc } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.arc = function (x, y, radius, ...rest) {
  const isLeft = this.getTransform().e < this.canvas.width / 2;
  if (radius === HALO_RADIUS && isLeft) tap.pairs.push({ x, acks: tap.acks });
  arc.call(this, x, y, radius, ...rest);
};
