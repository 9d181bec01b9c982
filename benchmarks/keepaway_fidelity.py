"""Our Keepaway against the RoboCup soccer server: python benchmarks/keepaway_fidelity.py

The server's figures were measured with the benchmark's players, version 0.6: on server 11.1.1, or
for fast passes and learning in 4v3 on server 19, set to the older noise, speed limits and kicks.
Seeds 1 and 1000 were used to calibrate the simulator, so the seeds here start at 100.
"""

import numpy as np

from headstart.approximators.tiles import Tiles
from headstart.core.compile.compiler import Component, kernel
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.domains.keepaway.referee import OUT
from headstart.domains.keepaway.task import Keepaway
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget
from headstart.learners.fixed import AlwaysHold, HandCodedPolicy
from headstart.learners.prior import Prior
from headstart.learners.td import Sarsa

# Keepers, field, perception, policy; the mean, SD and median in seconds, and the share out.
SERVER = [
    (3, 20, "normal", "always_hold", 3.16, 1.24, 2.7, 0.68),
    (3, 20, "normal", "random", 5.56, 1.91, 5.3, 0.15),
    (3, 20, "normal", "hand_coded", 13.76, 9.47, 11.5, 0.65),
    (3, 25, "normal", "always_hold", 3.67, 1.38, 3.2, 0.63),
    (3, 25, "normal", "random", 6.78, 2.46, 6.4, 0.18),
    (3, 25, "normal", "hand_coded", 23.45, 19.07, 17.2, 0.61),
    (4, 25, "normal", "always_hold", 3.48, 1.06, 3.1, 0.61),
    (4, 25, "normal", "random", 5.01, 1.72, 4.7, 0.13),
    (4, 25, "normal", "hand_coded", 7.33, 4.20, 6.1, 0.51),
    (3, 20, "exact", "always_hold", 28.13, 15.14, 21.6, 0.24),
    (3, 20, "exact", "random", 6.64, 1.70, 6.6, 0.04),
    (3, 20, "exact", "hand_coded", 43.94, 31.24, 32.8, 0.29),
]
SERVER_CURVE = (8.1, 12.2, 14.1)  # Sarsa in 3v2 on 25 m, over successive thousands of episodes
# Sarsa in 4v3 on 25 m: the mean duration in the two hours that follow each of these hours.
SERVER_4V3 = {0: 5.2, 4: 5.6, 8: 6.5, 12: 7.4, 16: 8.2, 20: 8.7, 24: 9.2, 26: 9.2}
SERVER_FAST_PASSES = {3: 18.3, 4: 7.65}  # hand-coded keepers on 25 m, by their number
SEED, EPISODES, RUNS = 100, 2000, 5


@kernel
def watch(task: Keepaway, agent: Component, state: Array, rng: Random, log: Array) -> None:
    """Note each episode's cycles and the referee's verdict, which learners do not report."""
    for episode in range(len(log)):
        task.reset(state, rng)
        over = False
        while not over:
            _, over = task.step(state, agent.exploit(task, state, rng), rng)
        log[episode, 0], log[episode, 1] = task.match.cycle, task.match.verdict


def fixed_policies() -> None:
    print("| Task | Field | Perception | Policy | Mean s | Error | SD | Median | Out |")
    print("|---" * 9 + "|")
    for keepers, size, perception, policy, mean, deviation, median, out in SERVER:
        task = Keepaway(keepers=keepers, takers=keepers - 1, field_size=size, perception=perception)
        agents = {
            learner.name: learner.agent(task) for learner in (AlwaysHold(), HandCodedPolicy())
        }
        agent = agents.get(policy, RandomAgent(actions=keepers))
        log = np.zeros((EPISODES, 2))
        watch(task, agent, task.blank_state(), Random(seed=SEED), log)
        seconds = log[:, 0] * task.seconds_per_step
        print(
            f"| {keepers}v{keepers - 1} | {size} | {perception} | {policy} "
            f"| {seconds.mean():.2f} ({mean:.2f}) | {seconds.mean() / mean - 1:+.0%} "
            f"| {seconds.std():.1f} ({deviation:.1f}) | {np.median(seconds):.1f} ({median}) "
            f"| {np.mean(log[:, 1] == OUT):.0%} ({out:.0%}) |"
        )


def passing() -> None:
    print("\n| Hand-coded keepers | Accurate | Inaccurate | Fast |", "|---" * 4 + "|", sep="\n")
    for keepers, server in SERVER_FAST_PASSES.items():
        means = []
        for kind in ("accurate", "inaccurate", "fast"):
            task = Keepaway(keepers=keepers, takers=keepers - 1, passing=kind)
            agent, log = HandCodedPolicy().agent(task), np.zeros((EPISODES, 2))
            watch(task, agent, task.blank_state(), Random(seed=SEED), log)
            means.append(f"{log[:, 0].mean() * task.seconds_per_step:.2f}")
        print(f"| {keepers}v{keepers - 1} | {' | '.join(means)} ({server}) |")


def durations(task: Keepaway, budget: Budget, run: int) -> Array:
    learner, tiles = (
        Sarsa(step_size=0.125, epsilon=0.01),
        Tiles(tilings=32, tiles=None, joint=False),
    )
    experience = learner.learn(task, tiles, Prior(), budget, Random(seed=SEED + run))
    return experience.episodes["steps"] * task.seconds_per_step


def learning_in_3v2() -> None:
    runs = [durations(Keepaway(), Budget(episodes=3000), run) for run in range(RUNS)]
    curves = np.reshape(runs, (RUNS, 3, 1000)).mean(axis=2)
    print(f"\n3v2, seconds in each thousand episodes (server: {SERVER_CURVE})")
    print("mean", curves.mean(axis=0).round(1), "SD", curves.std(axis=0, ddof=1).round(1))


def learning_in_4v3() -> None:
    curves = []
    for run in range(RUNS):
        seconds = durations(Keepaway(keepers=4, takers=3), Budget(steps=28 * 36_000), run)
        hours = seconds.cumsum() / 3600
        curves.append(
            [seconds[(start < hours) & (hours <= start + 2)].mean() for start in SERVER_4V3]
        )
    print("\n| Hours of 4v3 | Ours, mean ± SD | Server | Error |", "|---" * 4 + "|", sep="\n")
    for (start, server), ours in zip(SERVER_4V3.items(), np.transpose(curves), strict=True):
        print(
            f"| {start}–{start + 2} | {ours.mean():.1f} ± {ours.std(ddof=1):.1f} | {server} "
            f"| {ours.mean() / server - 1:+.0%} |"
        )


if __name__ == "__main__":
    fixed_policies()
    passing()
    learning_in_3v2()
    learning_in_4v3()
