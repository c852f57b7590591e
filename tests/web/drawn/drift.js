// Writes out the view of drift.py, and notes where the followed raft is shown.

export default function (stage) {
  const smoothed = stage.smooth((view) => view.things);
  const seen = { places: [], smoothed };
  globalThis.seen = seen;
  return {
    show({ data, things, followed }) {
      const kinds = Object.values(things).map((thing) => thing._kind);
      const { x, cargo = "unknown" } = things[followed];
      seen.places.push(x);
      stage.root.textContent = `${kinds.join(" ")}, ${cargo} cargo, score ${data.scores[0]}, at ${x}.`;
    },
  };
}
