// The JavaScript client's reader of a space's updates, which are given in hexadecimal.

import { BinaryFrames } from "../../gamesrv/web/client/binary_frames.js";
import { ThingsReader } from "../../gamesrv/web/client/things.js";

const messageOf = (hex) => new Uint8Array(Buffer.from(hex, "hex")).buffer;

/** Gives each update's frame, or null for a refusal. All are read before any is written out. */
export function framesOf(...updates) {
  const reader = new ThingsReader();
  return updates.map((update) => {
    try {
      return reader.read(messageOf(update));
    } catch {
      return null;
    }
  });
}

/** For each frame but the first, gives the ids of things that are not the last frame's objects. */
export function replacedIn(...updates) {
  const frames = framesOf(...updates);
  return frames
    .slice(1)
    .map(({ things }, at) =>
      Object.keys(things).filter((id) => things[id] !== frames[at].things[id]),
    );
}

/** Takes pairs of a time and an update. Gives each request that they cause, with its time. */
export function requestsAfter(...arrivals) {
  const requests = [];
  let now;
  const frames = new BinaryFrames({
    request: async (cmd, args) => requests.push([now, cmd, ...args]),
  });
  for (const [time, update] of arrivals) {
    now = time;
    frames.read(messageOf(update), now);
  }
  return requests;
}
