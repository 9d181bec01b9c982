"""Which column, or which TensorBoard tag, holds the steps and which the values."""

from collections.abc import Sequence
from difflib import get_close_matches

from headstart.core.errors import HeadstartError

# The usual names, in lower case. A name in an earlier group wins over one in a later group.
STEPS = (
    ("time/total_timesteps",),  # Stable-Baselines3
    ("num_env_steps_sampled_lifetime",),  # RLlib
    (
        *("step", "steps", "timestep", "timesteps", "total_timesteps", "timesteps_total"),
        *("global_step", "env_step", "env_steps", "total_steps", "frames", "total_frames"),
    ),
)
VALUES = (
    ("rollout/ep_rew_mean",),  # Stable-Baselines3
    ("env_runners/episode_return_mean", "episode_reward_mean"),  # RLlib
    (
        *("eval/mean_reward", "charts/episodic_return", "value", "return", "returns", "reward"),
        *("episode_return", "episodic_return", "episode_reward", "mean_return", "mean_reward"),
        *("eval_return", "eval_reward", "score", "success", "success_rate"),
    ),
)
LISTED = 12  # columns in a message


def choose(key: str, given: str | None, names: Sequence[str], origin: str) -> str:
    """The column that `step=` or `value=` names, or else the only one that can be meant."""
    if given is not None:
        if given in names:
            return given
        nearest = get_close_matches(given, names, LISTED, 0)
        raise HeadstartError(f"{origin} has no '{given}'. Set {key}= to one of {_listed(nearest)}")
    for usual in STEPS if key == "step" else VALUES:
        found = [name for name in names if name.lower().replace(" ", "_") in usual]
        if len(found) == 1:
            return found[0]
        if found:
            raise HeadstartError(f"{origin} has {_listed(found)}. Choose one with {key}=")
    if key == "value" and len(names) == 1:
        return names[0]
    problem = f"nothing in it has a usual name for the {key}s"
    raise HeadstartError(f"{origin}: {problem}. Set {key}= to one of {_listed(names)}")


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - LISTED} more" * (len(names) > LISTED)
    return ", ".join(f"'{name}'" for name in names[:LISTED]) + more or "none, for it is empty"
