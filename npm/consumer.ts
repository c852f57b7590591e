// Is compiled against the packed module, to check the types that its users get.

import { Client, Refusal, type State } from "gamesrv";

type View = { board: string };

const client = new Client<View>("http://localhost:9998", { name: "ann", storage: null });
const boardOf = (state: State<View>): string | undefined => state.view?.board;
const stop: () => void = client.subscribe((state) => boardOf(state));
const isSent: boolean = client.play("5", { turn: null });
await client.join(1).catch((error) => error instanceof Refusal && error.code.length);

// @ts-expect-error The state cannot be changed.
client.state.seat = 1;
// @ts-expect-error There is no such place.
client.state.place === "elsewhere";
// @ts-expect-error The view has the type that was given.
client.state.view?.score;
