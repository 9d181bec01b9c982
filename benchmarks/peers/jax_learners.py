"""W1 to W3 as JAX is usually made fast: jit, scan over steps, vmap over seeds, float32.

Each core gets a device and a pinned thread. W2 keeps dense traces, which is quickest at its size,
and W3 a ring of its latest tiles. Neither has delayed traces.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

CORES = 2
BLOCK = 1000  # steps whose random numbers are drawn at once
BATCH = {1: 128, 2: 8, 3: 8}  # seeds on each core

jax.config.update("jax_num_cpu_devices", CORES)
jax.config.update("jax_cpu_enable_async_dispatch", False)


def epsilon_greedy(q, luck):
    return jnp.where(luck < 0.1, (10 * len(q) * luck).astype(int) % len(q), q.argmax())


def count_episodes(step, start, key, steps, draws):
    def block(carry, key):
        carry, ended = jax.lax.scan(step, carry, jax.random.uniform(key, (BLOCK, draws)))
        return carry, ended.sum()

    return jax.lax.scan(block, start, jax.random.split(key, steps // BLOCK))[1].sum()


def gridworld(key, steps):
    y, x = np.divmod(np.arange(100)[:, None], 10)
    dy, dx = np.array([[-1, 0, 1, 0], [0, 1, 0, -1]])
    successor = jnp.asarray(((y + dy).clip(0, 9) * 10 + (x + dx).clip(0, 9)).ravel())

    def step(carry, luck):
        table, cell = carry
        action = epsilon_greedy(table[cell], luck[0])
        move = jnp.where(luck[1] < 0.2, (20 * luck[1]).astype(int) % 4, action)
        following = successor[4 * cell + move]
        error = 0.99 * table[following].max() - 1 - table[cell, action]
        ended = following == 99
        return (table.at[cell, action].add(0.1 * error), following * ~ended), ended

    return count_episodes(step, (jnp.zeros((100, 4)), 0), key, steps, 2)


def car(key, steps, axes):
    tilings, decay = (8, 0.9) if axes == 1 else (14, 0.95)
    actions, cells, ring = 2 * axes + 1, 81**axes, int(np.log(0.01) / np.log(decay)) + 1
    pushes = jnp.vstack([np.zeros(axes), np.kron(np.eye(axes), [[-1], [1]])])
    shifts = np.outer(np.arange(1, 4 * axes, 2), np.arange(tilings)) % tilings / tilings
    strides = 9 ** np.arange(2 * axes)[:, None]

    def rows(p, v):
        scaled = jnp.concatenate([(p + 1.2) / 1.8, (v + 0.07) / 0.14])[:, None] * 8
        return (
            ((scaled + shifts).astype(int) * strides).sum(0) + cells * np.arange(tilings)
        ) * actions

    def step(carry, luck):
        weights, traces, recent, t, p, v, active, action = carry
        v = (v + 0.001 * pushes[action] - 0.0025 * jnp.cos(3 * p)).clip(-0.07, 0.07)
        p = (p + v).clip(-1.2, 0.6)
        ended = p.min() >= 0.5
        v = jnp.where(ended | (p <= -1.2) | (p >= 0.6), 0, v)
        p = jnp.where(ended, 0.2 * luck[1:] - 0.6236, p)
        following = rows(p, v)
        # One gather for the next state's values and for the last pair's.
        sums = weights[jnp.column_stack([following[:, None] + np.arange(actions), active])].sum(0)
        action = epsilon_greedy(sums[:-1], luck[0])
        change = 0.2 / tilings * (sums[action] * ~ended - 1 - sums[-1])
        if axes == 1:
            traces = traces.at[active].set(1)
            weights += change * traces
        else:
            traces = (traces * (recent != active)).at[t % ring].set(1)
            recent = recent.at[t % ring].set(active)
            weights = weights.at[recent].add(change * traces, mode="promise_in_bounds")
        traces = jnp.where(ended | (traces * decay < 0.01), 0, traces * decay)
        return (weights, traces, recent, t + 1, p, v, following + action, action), ended

    weights, recent = jnp.zeros(tilings * cells * actions), jnp.zeros((ring, tilings), int)
    traces = jnp.zeros(weights.shape if axes == 1 else recent.shape)
    p, v = jnp.full(axes, -0.52), jnp.zeros(axes)
    return count_episodes(
        step, (weights, traces, recent, 0, p, v, rows(p, v), 0), key, steps, 1 + axes
    )


def prepare(workload, steps):
    """Compile, and return a function that learns and gives its seeds and their mean episodes."""
    one = gridworld if workload == 1 else partial(car, axes=workload - 1)
    batch = jax.jit(jax.vmap(partial(one, steps=steps)))
    keys = jax.random.split(jax.random.key(0), (CORES, BATCH[workload]))
    keys = [jax.device_put(key, device) for key, device in zip(keys, jax.devices(), strict=True)]
    compiled = [batch.lower(key).compile() for key in keys]
    cores = sorted(os.sched_getaffinity(0))
    pool = ThreadPoolExecutor(CORES, initializer=lambda: os.sched_setaffinity(0, [cores.pop()]))

    def learn():
        counts = list(pool.map(lambda function, key: np.asarray(function(key)), compiled, keys))
        return np.size(counts), np.mean(counts)

    return learn
