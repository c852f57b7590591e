"""Plays shooter.py in a window: WASD moves, the mouse aims and fires, and Space is the laser.

Install pygame-ce, start a server with the game, and run: python shooter_pygame.py [HOST [PORT]]
"""

import sys
from typing import Any

import pygame
from pygame import Vector2

from gamesrv.client import Client, ClientError

BACKGROUND = "#0d1220"
WALL = "#27324d"
SEATS = ["#4fc3f7", "#ff7043", "#9ccc65", "#ffd54f", "#ba68c8", "#4db6ac", "#f06292", "#a1887f"]


def play(client: Client) -> None:
    pygame.init()
    screen = pygame.display.set_mode((1100, 750), pygame.RESIZABLE)
    pygame.display.set_caption("Shooter")
    font = pygame.font.Font(None, 24)
    clock = pygame.time.Clock()
    # The point of the space that is in the middle of the window.
    camera = Vector2()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
                client.submit("rematch")
        read_events(client)
        screen.fill(BACKGROUND)
        if view := client.smooth_view():
            if own := view["things"].get(view["followed"]):
                camera = Vector2(own["x"], own["y"])
            corner = camera - screen.get_rect().center
            draw(screen, font, view, corner)
            steer(client, corner + pygame.mouse.get_pos())
        screen.blit(font.render(status(client), True, "white"), (12, screen.get_height() - 30))
        pygame.display.flip()
        clock.tick(60)


def read_events(client: Client) -> None:
    while event := client.receive(0):
        if event["event"] in ("start", "reconnected"):
            client.submit("ready")
        elif event["event"] == "result":
            print(event["text"])
        elif event["event"] in ("closed", "ejected"):
            client.submit("match", "shooter")


def steer(client: Client, pointer: Vector2) -> None:
    keys = pygame.key.get_pressed()
    across = keys[pygame.K_d] - keys[pygame.K_a]
    down = keys[pygame.K_s] - keys[pygame.K_w]
    # The stick goes first, since the aim allows for where it takes the tank.
    client.set_controls(move=(across, down))
    client.set_controls(
        aim=client.angle_to(pointer.x, pointer.y),
        fire=pygame.mouse.get_pressed()[0],
        laser=keys[pygame.K_SPACE],
    )


def status(client: Client) -> str:
    if not client.is_connected:
        return "Connecting..."
    if not client.world:
        return "Looking for a match..."
    if client.world["phase"] == "over":
        return "The round is over. Press Enter to play again."
    return f"{client.name}, {client.world['phase']}"


def draw(screen: pygame.Surface, font: pygame.font.Font, view: Any, corner: Vector2) -> None:
    """Draw a view. `corner` is the point of the space at the window's top left."""
    space = view["space"]
    pygame.draw.rect(screen, WALL, (-corner, (space["width"], space["height"])), 4)
    for thing in view["things"].values():
        draw_thing(screen, font, thing, Vector2(thing["x"], thing["y"]) - corner)
    leaders = [f"{name}  {kills}" for name, kills in view["data"]["leaders"]]
    # The default font has no arrows.
    feed = [line.replace("▸", ">") for line in view["data"]["feed"]]
    for row, line in enumerate([*leaders, "", *feed]):
        screen.blit(font.render(line, True, "white"), (12, 12 + 22 * row))


def draw_thing(screen: pygame.Surface, font: pygame.font.Font, thing: Any, at: Vector2) -> None:
    colour = SEATS[thing.get("seat", 0) % len(SEATS)]
    ahead = Vector2(1, 0).rotate_rad(thing.get("angle", 0))
    match thing["_kind"]:
        case "Wall":
            size = Vector2(thing["width"], thing["height"])
            pygame.draw.rect(screen, WALL, (at - size / 2, size), border_radius=6)
        case "Tank":
            pygame.draw.circle(screen, colour, at, 20)
            pygame.draw.line(screen, "white", at, at + 30 * ahead, 7)
            pygame.draw.rect(screen, "green", (at.x - 20, at.y - 32, 0.4 * thing["health"], 4))
            name = font.render(thing["name"], True, "white")
            screen.blit(name, name.get_rect(midbottom=(at.x, at.y - 34)))
        case "Bullet":
            pygame.draw.circle(screen, colour, at, 5)
        case "Beam":
            pygame.draw.line(screen, colour, at, at + thing["length"] * ahead, 5)
        case "Blast":
            pygame.draw.circle(screen, colour, at, thing["size"] / 2, 3)


def main(host: str = "localhost", port: str = "9999") -> None:
    try:
        with Client(host, int(port)) as client:
            client.request("guest", "pygame")
            client.request("match", "shooter")
            play(client)
    except ClientError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
