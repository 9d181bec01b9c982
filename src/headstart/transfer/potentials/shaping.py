"""Potential-based shaping (Ng, Harada & Russell 1999; Wiewiora, Cottrell & Elkan 2003).

    form             added reward                 the agent acts on
    state            γ Φ(s′) - Φ(s)               Q
    look_ahead       γ Φ(s′, a′) - Φ(s, a)        Q + Φ
    look_back        Φ(s, a) - Φ(s⁻, a⁻) / γ      Q
    initialisation   none: Q starts at Φ          Q

Φ is zero at a terminal state and keeps its value at a time limit. The first two forms have
exactly the TD error and the choices of a learner that adds Φ to Q, and are computed that way.
"""

from dataclasses import field
from functools import partial
from typing import Literal

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.table import Table
from headstart.core.compile.compiler import Buffer, Constant, Local
from headstart.core.errors import SettingError
from headstart.core.records import Array
from headstart.learners.prior import Prior, initialising
from headstart.learners.td import QLearning
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.potentials.diagnostics import report_potential
from headstart.transfer.potentials.potential import PotentialLearner
from headstart.transfer.q_reuse import AddedValue
from headstart.transfer.weights import add_to_table


class Potential(ValueFunction):
    """scale · f + offset. A potential on states alone takes f's best action."""

    function: ValueFunction
    actions: Constant[int]
    on_states: Constant[bool] = False
    scale: float = 1.0
    offset: float = 0.0

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.function.values(agent, state, q)
        best = q[0]
        for action in range(1, self.actions):
            best = max(best, q[action])
        for action in range(self.actions):
            q[action] = self.scale * (best if self.on_states else q[action]) + self.offset


class LookBack(Prior):
    potential: ValueFunction
    actions: Constant[int]
    agents: Constant[int]
    here: Local[Buffer] = field(init=False)  # Φ(s, ·)
    previous: Local[Buffer] = field(init=False)  # Φ at each agent's last decision

    def __post_init__(self) -> None:
        self.here, self.previous = np.zeros(self.actions), np.zeros(self.agents)

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        self.potential.values(agent, state, self.here)

    def bonus(self, agent: int, action: int, discount: float) -> float:
        owed = self.previous[agent] / discount if self.previous[agent] else 0.0
        self.previous[agent] = self.here[action]
        return self.here[action] - owed

    def final_bonus(self, agent: int) -> float:
        return -self.previous[agent]  # a terminal state has no potential, so take the last one back

    def end_episode(self) -> None:
        for agent in range(self.agents):
            self.previous[agent] = 0.0


class Shaping(TransferMethod, PotentialLearner):
    """Shapes with a potential learned from the sources, which `PotentialLearner` describes."""

    form: Literal["state", "look_ahead", "look_back", "initialisation"] = "look_ahead"
    scale: float = 1.0
    offset: float = 0.0

    pools_sources = True  # a potential is made of what several tasks have in common

    @property
    def withholds(self) -> tuple[str, ...]:  # type: ignore[override]
        return () if self.form == "look_back" else ("weights",)

    def check(self, context: Context) -> None:
        super().check(context)
        if self.form == "look_back":
            if isinstance(context.learner, QLearning):
                problem = "look_back needs an on-policy learner. Use look_ahead, or learner=sarsa"
                raise SettingError("transfer_method.form", problem)
            if context.task.discount == 0:
                raise SettingError("domain.discount", "look_back divides by it, so it cannot be 0")
        self.check_sources(context)

    def prior(self, context: Context) -> Prior:
        potential = self.scaled(self.potential(context, self.form == "state"), context)
        report_potential(context, potential)
        return self.shaped(potential, context)

    def placebo(self, context: Context) -> Prior:
        return self.shaped(self.scaled(self.constant_potential(context), context), context)

    def scaled(self, function: ValueFunction, context: Context) -> Potential:
        return Potential(
            function=function,
            actions=len(context.task.actions),
            on_states=self.form == "state",
            scale=self.scale,
            offset=self.offset,
        )

    def shaped(self, potential: Potential, context: Context) -> Prior:
        actions = potential.actions
        if self.form == "look_back":
            return LookBack(potential=potential, actions=actions, agents=context.task.agents)
        if self.form == "initialisation" and isinstance(context.approximator, Table):
            return initialising(partial(add_to_table, potential, 1.0))
        # Other approximators cannot hold Φ in their weights, so Q starts at Φ by adding it.
        return AddedValue(function=potential, actions=actions)
