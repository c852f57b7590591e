// Is compiled against the packed module, to check the types that its users get.

import { Client, Refusal, viewBetween, type SpaceView, type State } from "gamesrv";

type View = { board: string };

const client = new Client<View>("http://localhost:9998", { name: "ann", storage: null });
const boardOf = (state: State<View>): string | undefined => state.view?.board;
const stop: () => void = client.subscribe((state) => boardOf(state));
const isSent: boolean = client.play("5", { turn: null });
await client.join(1).catch((error) => error instanceof Refusal && error.code.length);
const board = client.predict((view, steps) => view.board + steps[0].inputs.join(""));
const length: number | null = client.smooth((view) => view.board.length)();

type Bee = { _kind: "Bee"; x: number; y: number; honey: number };
const meadow = new Client<SpaceView<{ best: number }, Bee>>("http://localhost:9998");
const honey: number | undefined = meadow.smooth((view) => view.things)()?.["7"].honey;
const best: number | undefined = meadow.state.view?.data.best;
const kindOf = (view: SpaceView): string | null => view.followed && view.things[view.followed]._kind;

meadow.setControls({ move: [1, 0], aim: meadow.angleTo(3, 4) ?? 0, fire: true });
const drawn = meadow.smoothView();
const width = drawn && viewBetween(drawn, drawn, 0.5, meadow.state.action?.blends).space.width;
client.smooth((view) => view, { blends: { x: 800, heading: "angle" } });

// @ts-expect-error No control takes text.
meadow.setControls({ move: "up" });
// @ts-expect-error A thing cannot be changed.
meadow.state.view!.things["7"].x = 1;
// @ts-expect-error There is nothing to predict before the first view.
board().length;
// @ts-expect-error The state cannot be changed.
client.state.seat = 1;
// @ts-expect-error There is no such place.
client.state.place === "elsewhere";
// @ts-expect-error The view has the type that was given.
client.state.view?.score;
