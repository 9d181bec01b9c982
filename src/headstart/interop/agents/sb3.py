"""Stable-Baselines3's algorithms as a learner."""

from copy import deepcopy
from dataclasses import field
from typing import Any, BinaryIO, Literal

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.errors import HeadstartError, SettingError, explain, require, unknown
from headstart.core.random import Random
from headstart.core.task import Task
from headstart.interop.agents.base import GymnasiumAgent
from headstart.interop.gymnasium.making import gymnasium
from headstart.learners.base import Budget
from headstart.learners.prior import Prior


class StableBaselines(GymnasiumAgent):
    """One of Stable-Baselines3's algorithms, at its own defaults.

    algorithm: the name of its class.
    policy: as that class takes it. For "MlpPolicy", an observation that is no Box is flattened.
    kwargs: its other arguments. `gamma` is the domain's discount unless it is given here, and
        `policy_kwargs.activation_fn` is a name in `torch.nn`.
    device: as PyTorch names it.

    >>> StableBaselines(algorithm="SAC", kwargs={"learning_rate": 1e-3}).policy
    'MlpPolicy'
    """

    algorithm: Literal["A2C", "DDPG", "DQN", "PPO", "SAC", "TD3"] = "PPO"
    policy: Literal["MlpPolicy", "CnnPolicy", "MultiInputPolicy"] = "MlpPolicy"
    kwargs: dict[str, Any] = field(default_factory=dict)
    device: str = "cpu"

    def check(self, task: Task, approximator: Approximator) -> None:
        super().check(task, approximator)
        try:
            self.learn(task, approximator, Prior(), Budget(steps=0, keep_solution=False), Random())
        except (AssertionError, NotImplementedError, RuntimeError, TypeError, ValueError) as error:
            if isinstance(error, HeadstartError):
                raise
            unfit = "as action spaces" in str(error)
            advice = ". PPO and A2C take discrete and continuous actions" * unfit
            key = "learner.algorithm" if unfit else "learner.kwargs" if self.kwargs else "learner"
            raise SettingError(key, f"{self.algorithm} refused: {explain(error)}{advice}") from None

    def setup(self, env: Any, seed: int) -> None:
        require("stable_baselines3", "sb3")
        import stable_baselines3 as library  # as a statement, so that its version keys the results
        import torch

        torch.set_num_threads(1)  # so that sums have one order, whatever the number of cores
        kwargs = {"gamma": env.discount} | deepcopy(self.kwargs)
        if name := (kwargs.get("policy_kwargs") or {}).get("activation_fn"):
            if name not in (known := torch.nn.modules.activation.__all__):
                key = "learner.kwargs.policy_kwargs.activation_fn"
                raise SettingError(key, unknown("activation", name, known))
            kwargs["policy_kwargs"]["activation_fn"] = getattr(torch.nn, name)
        if isinstance(kwargs.get("train_freq"), list):  # a config has no tuples
            kwargs["train_freq"] = tuple(kwargs["train_freq"])
        self.seen = lambda observation: observation
        if self.policy == "MlpPolicy" and not isinstance(
            env.observation_space, gymnasium.spaces.Box
        ):
            env = gymnasium.wrappers.FlattenObservation(env)
            self.seen = env.observation
        algorithm = getattr(library, self.algorithm)
        self.model = algorithm(self.policy, env, seed=seed, device=self.device, **kwargs)
        if not (kwargs.get("verbose") or kwargs.get("tensorboard_log")):
            # Its own logger would leave an empty folder behind for each run.
            self.model.set_logger(library.common.logger.Logger(None, []))

    def train(self, env: Any, steps: int) -> None:
        self.model.learn(steps)

    def act(self, observation: Any) -> Any:
        action = self.model.predict(self.seen(observation), deterministic=True)[0]
        return action if action.ndim else action.item()

    def tensors(self) -> dict[str, Any]:
        """Every network, and SAC's temperature. The optimiser and the replay buffer are left."""
        temperature = getattr(self.model, "log_ent_coef", None)
        extra = {} if temperature is None else {"log_ent_coef": temperature.detach()}
        return self.model.policy.state_dict() | extra

    def save(self, file: BinaryIO) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.tensors().items()}
        np.savez(file, allow_pickle=False, **arrays)

    def load(self, file: BinaryIO) -> None:
        saved, tensors = dict(np.load(file, allow_pickle=False)), self.tensors()
        shapes = [{name: tuple(x.shape) for name, x in each.items()} for each in (saved, tensors)]
        if shapes[0] != shapes[1]:
            problem = "gives other networks than the source's. Use its algorithm and policy_kwargs"
            raise SettingError("learner", problem)
        for name, tensor in tensors.items():
            tensor.copy_(tensor.new_tensor(saved[name]))

    def watch(
        self,
        observation: Any,
        action: Any,
        reward: float,
        next_observation: Any,
        terminated: bool,
        truncated: bool,
    ) -> None:
        """An off-policy algorithm keeps the guide's step in its replay buffer."""
        if (buffer := getattr(self.model, "replay_buffer", None)) is None:
            return
        policy = self.model.policy

        def batch(each: Any) -> Any:
            tensors = policy.obs_to_tensor(self.seen(each))[0]
            if isinstance(tensors, dict):
                return {key: tensor.cpu().numpy() for key, tensor in tensors.items()}
            return tensors.cpu().numpy()

        scaled = action if self.algorithm == "DQN" else policy.scale_action(action)
        buffer.add(
            batch(observation),
            batch(next_observation),
            np.array([scaled]),
            np.array([reward]),
            np.array([terminated or truncated]),
            [{"TimeLimit.truncated": truncated}],
        )
