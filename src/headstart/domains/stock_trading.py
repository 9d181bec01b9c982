"""Stock trading, after Strehl, Diuk & Littman (2007), with global factors that differ by task.

Stock i of sector j rises with probability

    1/2 + momentum · (share of j's stocks that are rising - 1/2) + influence · mean_f L[j, f] g_f

where g_f = ±1 is factor f and the loadings L are uniform on [-1, 1]. A loading is as likely as
its negative, so the factors matter in each task and cancel across tasks.
"""

from dataclasses import field, replace
from typing import Self

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.model import Model
from headstart.core.random import Random
from headstart.core.records import Array, Count, Natural, Probability
from headstart.core.task import Task, Variable

MAX_BRANCHES = 2**24  # in the exact model, whose size quadruples with each bit of the state


class StockTrading(Task):
    """An action buys or sells one sector, or does nothing. Then the market moves, and each stock
    that is owned pays 1 if it rises and -1 if it falls. The task never ends.
    """

    sectors: Count = 2
    stocks: Count = 2  # in each sector
    factors: Natural = 1
    noise: Natural = 1  # bits that are drawn at random at each step
    momentum: Probability = 0.4
    influence: Probability = 0.3
    persistence: Probability = 0.9  # the chance that a factor keeps its value
    market: Natural = 0  # the seed of the loadings
    discount: Probability = 0.9
    max_steps: Count | None = 100
    loadings: Array = field(init=False)
    chances: Array = field(init=False)  # for each market bit, the chance that it is 1 next

    continuing = True

    def __post_init__(self) -> None:
        if self.momentum / 2 + self.influence > 0.5 + 1e-12:
            problem = "momentum / 2 + influence must be at most 0.5, to give a probability"
            raise SettingError("influence", problem)
        rng = np.random.default_rng(self.market)
        self.loadings = rng.uniform(-1, 1, (self.sectors, self.factors))
        self.chances = np.full(self.sectors * self.stocks + self.factors + self.noise, 0.5)

    @property
    def variables(self) -> tuple[Variable, ...]:
        sectors = range(1, self.sectors + 1)
        names = [
            *(f"own_{j}" for j in sectors),
            *(f"stock_{j}_{i + 1}" for j in sectors for i in range(self.stocks)),
            *(f"factor_{f + 1}" for f in range(self.factors)),
            *(f"noise_{i + 1}" for i in range(self.noise)),
        ]
        return tuple(Variable(name, 0, 1, discrete=True) for name in names)

    @property
    def actions(self) -> tuple[str, ...]:
        return (*(f"trade_{j + 1}" for j in range(self.sectors)), "wait")

    @property
    def domain_relevant(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name.startswith(("own", "stock")))

    def sample(self, rng: Random) -> Self:
        return replace(self, market=rng.integer(2**32))

    def model(self) -> Model:
        n, moving = self.sectors, len(self.chances)
        if 2 ** (n + 2 * moving) * (n + 1) > MAX_BRANCHES:
            problem = (
                f"a market of {n + moving} bits is too large to solve exactly. "
                "Use transfer_method.sources=learned"
            )
            raise SettingError("transfer_method.sources", problem)
        states = np.indices((2,) * (n + moving)).reshape(n + moving, -1).T
        markets = states[: 2**moving]  # the market moves whatever is owned
        chances = np.array([self.forecast(state).copy() for state in markets])
        moves = np.where(markets[:, n:], chances[:, None], 1 - chances[:, None]).prod(axis=2)
        gains = (2 * chances[:, : n * self.stocks] - 1).reshape(-1, n, self.stocks).sum(axis=2)
        owned = states[:, None, :n] ^ np.eye(n + 1, n, dtype=int)  # (states, actions, sectors)
        market = np.arange(len(states)) % 2**moving
        successors = (owned @ 2 ** np.arange(n)[::-1])[..., None] * 2**moving + np.arange(2**moving)
        return Model(
            states=states,
            start=(~states[:, :n].any(axis=1)) / 2**moving,
            rewards=(owned * gains[market, None]).sum(axis=2),
            successors=successors,
            probabilities=np.broadcast_to(moves[market, None], successors.shape),
            discount=self.discount,
        )

    def forecast(self, state: Array) -> Array:
        stocks = self.sectors * self.stocks
        factors = self.sectors + stocks  # where they start in the state
        for j in range(self.sectors):
            chance = 0.5 - self.momentum / 2
            for i in range(j * self.stocks, (j + 1) * self.stocks):
                chance += self.momentum * state[self.sectors + i] / self.stocks
            for f in range(self.factors):
                sign = 2 * state[factors + f] - 1
                chance += self.influence * self.loadings[j, f] * sign / self.factors
            for i in range(j * self.stocks, (j + 1) * self.stocks):
                self.chances[i] = chance
        for f in range(self.factors):
            on = state[factors + f] == 1
            self.chances[stocks + f] = self.persistence if on else 1 - self.persistence
        return self.chances

    def reset(self, state: Array, rng: Random) -> None:
        for i in range(len(state)):
            state[i] = 0 if i < self.sectors else rng.integer(2)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        if action < self.sectors:
            state[action] = 1 - state[action]
        self.forecast(state)
        for i in range(len(self.chances)):
            state[self.sectors + i] = rng.random() < self.chances[i]
        reward = 0.0
        for i in range(self.sectors * self.stocks):
            reward += state[i // self.stocks] * (2 * state[self.sectors + i] - 1)
        return reward, False
