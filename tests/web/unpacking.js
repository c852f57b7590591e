// The client's decoder, with bytes as Base64, and null for a refusal.

import { Unpacker } from "../../gamesrv/web/client/compact.js";
import { decompress } from "../../gamesrv/web/client/zstd.js";

const bytesOf = (text) => new Uint8Array(Buffer.from(text, "base64"));

export function decompressed(frame, prefix, mostBytes) {
  try {
    return Buffer.from(decompress(bytesOf(frame), bytesOf(prefix), mostBytes)).toString("base64");
  } catch (error) {
    if (!error.message.includes("damaged or too large")) throw error;
    return null;
  }
}

export function unpacked(...messages) {
  const unpacker = new Unpacker();
  return messages.map((message) => {
    try {
      return unpacker.unpack(bytesOf(message).buffer);
    } catch {
      return null;
    }
  });
}
