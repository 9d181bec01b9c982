# An algorithm of Stable-Baselines3, on any domain. Needs the extra `sb3`
_target_: headstart.interop.agents.sb3.StableBaselines
algorithm: PPO  # or A2C, DDPG, DQN, SAC, TD3
policy: MlpPolicy  # or CnnPolicy, MultiInputPolicy
kwargs: {}  # for the algorithm, such as learner.kwargs.learning_rate=0.001
device: cpu
usual:
  replicates: 10
  source: {steps: 50000}
  target: {steps: 50000}
  threshold: {window: 10}
