"""Snake as a PettingZoo environment. Run this file to play an episode at random."""

from typing import Any

import numpy as np

from gamesrv.rl import Environment


def planes(view: Any) -> Any:
    """For each cell: whether it is a wall, my body, my rival's, my head and my rival's."""
    seat = view["seat"]
    cells = np.zeros((13, 14, 5), np.int8)
    cells[:, :, 0] = np.frombuffer("".join(view["grid"]).encode(), "S1").reshape(13, 14) == b"#"
    for side, snake in enumerate([view["snakes"][seat], view["snakes"][1 - seat]]):
        for row, column in snake:
            cells[row, column, 1 + side] = 1
        cells[*snake[0], 3 + side] = 1
    return cells


def snake_env(**options: Any) -> Environment:
    return Environment("snake", ["up", "right", "down", "left"], planes, **options)


if __name__ == "__main__":
    env = snake_env()
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            print(agent, reward)
            env.step(None)
        else:
            env.step(env.action_space(agent).sample(seen["action_mask"]))
