// Is compiled against the packed module, to check the types that its users get.

import { Client, Refusal, type State } from "gamesrv";

type View = { board: string };

const client = new Client<View>("http://localhost:9998", { name: "ann", storage: null });
const boardOf = (state: State<View>): string | undefined => state.view?.board;
const stop: () => void = client.subscribe((state) => boardOf(state));
const isSent: boolean = client.play("5", { turn: null });
await client.join(1).catch((error) => error instanceof Refusal && error.code.length);
const board = client.predict((view, steps) => view.board + steps[0].inputs.join(""));
const length: number | null = client.smooth((view) => view.board.length)();

// @ts-expect-error There is nothing to predict before the first view.
board().length;
// @ts-expect-error The state cannot be changed.
client.state.seat = 1;
// @ts-expect-error There is no such place.
client.state.place === "elsewhere";
// @ts-expect-error The view has the type that was given.
client.state.view?.score;
