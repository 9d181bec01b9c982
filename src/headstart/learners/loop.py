"""The one loop in which agents meet tasks, for learning and for evaluation alike.

One pass through `Interaction.advance` is one decision:

1. If no episode is in progress, `task.reset` writes the first state.
2. `agent.act` learns from having reached this state, and chooses an action. For a TD agent, this
   is where the previous decision gets its update (see `learners/td.py`). In greedy evaluation
   `agent.exploit` chooses, and the agent learns nothing in any of these steps.
3. `task.step` takes the action, overwrites the state, and returns the reward.
4. `agent.observe` gets the reward, and the discount over the step's `task.duration()`.
5. If the task has terminated, `agent.end_episode` makes the last update. The episode's length
   and return are logged, and `agent.score` is told the return.

A time limit is not a termination: the last state still has a value. So a truncated episode gets
one more pass, in which the agent learns from that state (2) and the episode ends (5) with no step.

Python calls the loop in chunks of a few hundredths of a second, so that Ctrl-C is answered. All
of its state lives in components, so where a chunk ends has no effect on the result.
"""

import time
from contextlib import closing
from copy import copy, deepcopy
from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import (
    Buffer,
    Component,
    Constant,
    Local,
    check_stop,
    compiling,
    components,
    kernel,
    localise,
    restore,
)
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Table
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.base import FOREVER, Budget, Experience
from headstart.learners.checks import NoChecks, checks_for
from headstart.learners.recorder import Recorder, Sampler

LOG_SIZE = 8192  # episodes logged between two visits to Python
GREEDY_CAP = 10_000  # a greedy policy can circle for ever in a task without a time limit
CHUNK_SECONDS = 0.05
# With no time limit and a budget in episodes, an episode this long is taken to be endless.
ENDLESS, ENDLESS_IF_SLOW = 10**8, 10**6


class Interaction(Component):
    """A task in progress, and the log of its episodes."""

    task: Task
    rng: Random  # separate from the agent's, so that exploring does not change the task's draws
    learning: Constant[bool]
    step_limit: int = FOREVER
    recorder: Recorder = field(default_factory=Recorder)
    checks: NoChecks = field(default_factory=NoChecks)
    state: Local[Array] = field(init=False)
    cap: int = field(init=False)
    steps: int = field(init=False, default=0)
    episodes: int = field(init=False, default=0)
    started: bool = field(init=False, default=False)
    cut_short: bool = field(init=False, default=False)
    finished: bool = field(init=False, default=False)
    length: int = field(init=False, default=0)  # of the episode in progress
    total: float = field(init=False, default=0.0)
    logged: int = field(init=False, default=0)
    lengths: Buffer = field(init=False)
    totals: Buffer = field(init=False)
    history: list[tuple[Array, Array]] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.state = self.task.blank_state()
        self.cap = self.task.max_steps or (FOREVER if self.learning else GREEDY_CAP)
        self.finished = self.step_limit == 0
        self.lengths, self.totals = np.empty(LOG_SIZE, np.int64), np.empty(LOG_SIZE)

    def advance(self, agent: Agent, rng: Random, decisions: int, episodes: int) -> int:
        """Go on until `episodes` are over, or `decisions` are spent. Return how many are left."""
        task, state = self.task, self.state
        if self.finished or self.episodes >= episodes or self.logged == LOG_SIZE:
            return decisions
        while decisions > 0:
            decisions -= 1
            if not self.started:
                self.start_episode()
            self.checks.before_decision(task)
            action = (
                agent.act(task, state, rng) if self.learning else agent.exploit(task, state, rng)
            )
            terminated = False
            # After a time limit the agent has now learned from the last state, but takes no step.
            if not self.cut_short:
                self.checks.before_step(task, state, action)
                self.recorder.before(state, action)
                reward, terminated = task.step(state, action, self.rng)
                self.checks.after_step(task, state, reward, terminated)
                self.recorder.after(state, reward, terminated)
                duration = task.duration()
                self.steps += duration
                self.length += duration
                self.total += reward
                if self.learning:
                    agent.observe(
                        reward, task.discount if duration == 1 else task.discount**duration
                    )
                if not terminated:
                    full = self.length >= self.cap
                    # A continuing task only starts a new block of results; learning runs on.
                    timed_out = full and not (task.continuing and self.learning)
                    self.cut_short = timed_out or self.steps >= self.step_limit or task.truncated()
                    if self.cut_short or not full:
                        continue
            self.end_episode(agent, terminated)
            if self.finished or self.episodes >= episodes or self.logged == LOG_SIZE:
                break
        return decisions

    def start_episode(self) -> None:
        self.task.reset(self.state, self.rng)
        self.checks.after_reset(self.state)
        self.started = True

    def end_episode(self, agent: Agent, terminated: bool) -> None:
        if terminated or self.cut_short:
            if self.learning:
                agent.end_episode(self.state, terminated)
            self.started, self.cut_short = False, False
            self.finished = self.steps >= self.step_limit
        # An episode cut off by the step budget is not scored, because its return is incomplete.
        if terminated or self.length >= self.cap or self.task.truncated():
            self.lengths[self.logged], self.totals[self.logged] = self.length, self.total
            self.logged += 1
            self.episodes += 1
            if self.learning:
                agent.score(self.total)
        self.length, self.total = 0, 0.0

    def drain(self) -> None:
        """Move the logged episodes into `history`, to make room for more."""
        n, self.logged = self.logged, 0
        self.history.append((self.lengths[:n].copy(), self.totals[:n].copy()))

    def log(self) -> Table:
        self.drain()
        lengths, totals = zip(*self.history, strict=True)
        return {"steps": np.concatenate(lengths), "return": np.concatenate(totals)}


class Run(Component):
    """An agent learning a task."""

    agent: Agent
    rng: Random
    training: Interaction
    episodes: int

    @kernel
    def advance(self, decisions: int) -> None:
        run = localise(self)
        run.proceed(decisions)
        restore(self, run)

    def proceed(self, decisions: int) -> None:
        self.training.advance(self.agent, self.rng, decisions, self.episodes)

    def finished(self) -> bool:
        return self.training.finished or self.training.episodes >= self.episodes

    def drain(self) -> None:
        self.training.drain()

    def close(self) -> None:
        """Close the run's copies of the task."""
        self.training.task.close()


class EvaluatedRun(Run):
    """A run that plays a greedy episode, on a copy of the task, after each `every` episodes."""

    evaluation: Interaction
    evaluation_rng: Random
    every: int

    def proceed(self, decisions: int) -> None:
        before = decisions + 1
        while 0 < decisions < before:
            before = decisions
            due = self.training.episodes // self.every
            if self.evaluation.episodes < due:
                decisions = self.evaluation.advance(self.agent, self.evaluation_rng, decisions, due)
            else:
                until = min((due + 1) * self.every, self.episodes)
                decisions = self.training.advance(self.agent, self.rng, decisions, until)

    def finished(self) -> bool:
        due = self.training.episodes // self.every
        return super().finished() and self.evaluation.episodes >= due

    def drain(self) -> None:
        self.training.drain()
        self.evaluation.drain()

    def close(self) -> None:
        with closing(self.evaluation.task):
            self.training.task.close()


def prepare(task: Task, agent: Agent, budget: Budget, rng: Random) -> Run:
    """A run that has not begun. It works on copies of `task`, so call its `close` when done."""
    recorder, checks = Recorder(), checks_for(task, agent)
    if budget.transitions:
        recorder = Sampler(
            capacity=budget.transitions, dimensions=len(task.variables), rng=rng.spawn("sample")
        )
    training = Interaction(
        task=deepcopy(task),
        rng=rng.spawn("task"),
        learning=True,
        step_limit=FOREVER if budget.steps is None else budget.steps,
        recorder=recorder,
        checks=checks,
    )
    episodes = next(budget.stages(training.log))
    if budget.evaluate_every is None:
        return Run(agent=agent, rng=rng.spawn("agent"), training=training, episodes=episodes)
    return EvaluatedRun(
        agent=agent,
        rng=rng.spawn("agent"),
        training=training,
        episodes=episodes,
        evaluation=Interaction(
            task=deepcopy(task), rng=rng.spawn("greedy task"), learning=False, checks=copy(checks)
        ),
        evaluation_rng=rng.spawn("greedy agent"),
        every=budget.evaluate_every,
    )


def complete(run: Run, chunk: int | None = None) -> None:
    """Advance a run to the end of its budget, `chunk` decisions at a time if that is given."""
    decisions = chunk or run.agent.first_chunk
    advance = Run.advance.variant(run, decisions)  # type: ignore[attr-defined]
    while not run.finished():
        check_stop()
        start = time.perf_counter()
        advance(run, decisions)
        if run.training.cap == run.training.step_limit == FOREVER:
            refuse_endless(run)
        run.drain()
        if chunk is None:
            speedup = min(CHUNK_SECONDS / (time.perf_counter() - start), 1000)
            decisions = min(max(int(decisions * speedup), 10), 2_000_000)


def refuse_endless(run: Run) -> None:
    """Raise if an episode, in progress or just logged, is so long that it may never end."""
    training = run.training
    longest = training.lengths[: training.logged].max(initial=training.length)
    if longest <= ENDLESS_IF_SLOW:
        return
    python = not compiling() or any(c.holds_gil or not c.compiles for c in components(run))
    limit = ENDLESS_IF_SLOW if python or run.agent.first_chunk < Agent.first_chunk else ENDLESS
    if longest > limit:
        raise SettingError(
            "domain.max_steps",
            f"{type(training.task.unshuffled()).__name__}.step did not end an episode within "
            f"{limit:,} steps, so a budget in episodes may never be spent. Set a time limit, such "
            "as domain.max_steps=1000 (for a source, source.settings.domain.max_steps=1000)",
        )


def interact(task: Task, agent: Agent, budget: Budget, rng: Random) -> Experience:
    """Let `agent` act in `task` for a budget. The experience's solution is the agent itself."""
    with closing(prepare(task, agent, budget, rng)) as run:
        for episodes in budget.stages(run.training.log):
            run.episodes = episodes
            complete(run)

    def play(other: Task, purpose: str) -> Task:
        # The copy goes on learning, since a greedy episode would compile the loop a second time.
        one = Budget(
            episodes=1, evaluate_every=budget.evaluate_every, transitions=budget.transitions
        )
        with closing(prepare(other, deepcopy(agent), one, rng.spawn(purpose))) as extra:
            complete(extra)
        return extra.training.task

    result = experience(task, run)
    result.tables |= task.diagnostics(budget, play)
    return result


def experience(task: Task, run: Run) -> Experience:
    result = Experience(
        task=task,
        solution=run.agent,
        steps=run.training.steps,
        episodes=run.training.log(),
        transitions=run.training.recorder.transitions(len(task.variables)),
        diverged=run.agent.diverged(),
    )
    if isinstance(run, EvaluatedRun):
        result.evaluations = run.evaluation.log()
    return result
