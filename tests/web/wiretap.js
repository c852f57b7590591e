// Runs ahead of the page. It notes what the server says and where Puyo's first pair is painted.

const tap = (globalThis.tap = {
  sockets: 0,
  // The number of the newest input that is acknowledged. One ack may stand for several.
  acks: 0,
  compact: 0,
  updates: 0,
  whole: 0,
  damages: false,
  pairs: [],
});
const UPDATE_MARK = 0x93;

const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(listener) {
    if (listener) tap.sockets++;
    set.call(this, ({ data }) => {
      if (typeof data !== "string" && new Uint8Array(data)[0] === UPDATE_MARK) tap.updates++;
      else if (typeof data !== "string") tap.compact++;
      else if (data.startsWith("[")) tap.acks = JSON.parse(data)[0];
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
