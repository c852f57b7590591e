// boardgame.io with its default store, in memory. Usage: node boardgame.cjs PORT
const { Server } = require("boardgame.io/server");

const turns = {
  name: "turns",
  setup: () => ({ turn: 0 }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    move: ({ G }) => {
      G.turn++;
    },
  },
  // Undo would copy the state on every move.
  disableUndo: true,
};

// It hands `port` to Node's listen(), which is the only way to keep it on loopback.
const port = { port: Number(process.argv[2]), host: "127.0.0.1" };
Server({ games: [turns], origins: false }).run({ port });
