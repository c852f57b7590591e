// Stock Colyseus. Usage: node colyseus.js PORT
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Crowd, Near } from "./colyseus-blobs.js";
import { Shooter } from "./colyseus-shooter.js";

const SIZE = 1000;
const Player = schema({ x: t.uint16(), y: t.uint16() }, "Player");
const ArenaState = schema({ players: t.array(Player) }, "ArenaState");

class Arena extends Room {
  state = new ArenaState();
  // Plain data: what clients need not see is cheaper outside the schema.
  movers = [];

  onCreate({ players }) {
    this.maxClients = players;
    this.onMessage(0, (client, speed) => {
      if (speed === 1 || speed === 2 || speed === 3) client.userData.speed = speed;
    });
  }

  onJoin(client) {
    const player = new Player({ x: 0, y: this.movers.length });
    this.state.players.push(player);
    this.movers.push((client.userData = { player, speed: 1 }));
    if (this.movers.length === this.maxClients) {
      this.setTimestep(() => this.step(), 1000 / 30);
      // Each step sends its own patch, which saves a timer. Set before the timestep,
      // this would leave a 60 Hz clock running.
      this.patchRate = null;
    }
  }

  step() {
    for (const { player, speed } of this.movers) {
      player.x = (player.x + speed) % SIZE;
      player.y = (player.y + 1) % SIZE;
    }
    this.broadcastPatch();
  }
}

class Turns extends Room {
  maxClients = 2;
  turn = 0;

  onCreate() {
    // A message answers at once, so the patch timer may idle. Null would run a 60 Hz clock.
    this.patchRate = 60_000;
    this.onMessage(0, (client) => {
      if (client === this.clients[this.turn % 2]) this.broadcast(0, ++this.turn);
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("arena", Arena);
server.define("turns", Turns);
server.define("crowd", Crowd);
server.define("near", Near);
server.define("shooter", Shooter);
await server.listen(Number(process.argv[2]), "127.0.0.1");
