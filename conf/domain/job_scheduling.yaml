# Server job scheduling with four types of job, and two types as its source
defaults:
  - job_scheduling_2_types
  - _self_
  - override /learner@_global_.learner: neat
  - override /transfer_method@_global_.transfer_method: policy
types: [1, 2, 3, 4]
usual:
  source: {domain: job_scheduling_2_types}
  threshold: {value: -6000}
