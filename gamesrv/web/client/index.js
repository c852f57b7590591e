// The client of gamesrv, for browsers and Node. It is served and packed as one module with no
// dependencies, so that a page can import it straight from a server. docs/javascript.md is its manual.

export { Client } from "./client.js";
export { viewBetween } from "./interpolation.js";
export { Refusal } from "./refusal.js";
