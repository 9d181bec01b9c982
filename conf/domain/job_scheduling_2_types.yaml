# Server job scheduling with one patient and one urgent type of job. A source for job_scheduling
defaults:
  - override /approximator@_global_.approximator: tiles
_target_: headstart.domains.job_scheduling.JobScheduling
types: [1, 3]  # with [1, 2], first in, first out would be perfect
discount: 1.0
max_steps: null
usual:
  learner: {step_size: 0.2, epsilon: 0.05, trace_decay: 0.9}
  source: {episodes: 3000}
  target: {episodes: 2250}
  threshold: {value: -5500, window: 150}
  metrics: {floor: -15000}
  with:
    tiles:
      approximator: {tilings: 4, tiles: null, joint: false}
    rbf:
      approximator: {tiles: null, joint: false}
