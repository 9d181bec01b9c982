import numpy as np

from headstart import GymnasiumAgent


class Climber(GymnasiumAgent):
    """A linear policy that tries a random change in each episode, and keeps it if it pays."""

    noise: float = 0.5

    def setup(self, env, seed):
        self.rng = np.random.default_rng(seed)
        self.weights = np.zeros((env.action_space.n, *env.observation_space.shape))

    def train(self, env, steps):
        best, change = -np.inf, 0
        while True:  # env.step ends this when the budget is spent
            (observation, _), total, over = env.reset(), 0, False
            while not over:
                action = np.argmax((self.weights + change) @ observation)
                observation, reward, terminated, truncated, _ = env.step(action)
                total, over = total + reward, terminated or truncated
            if total > best:
                best, self.weights = total, self.weights + change
            change = self.rng.normal(0, self.noise, self.weights.shape)

    def act(self, observation):
        return np.argmax(self.weights @ observation)

    def save(self, file):
        np.save(file, self.weights)

    def load(self, file):
        self.weights = np.load(file)
