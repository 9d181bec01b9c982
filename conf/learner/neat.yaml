# NEAT: evolves a population of policy networks. Needs the extra `neat`
_target_: headstart.learners.neat.learner.Neat
population: ${usual:50}
episodes_per_network: ${usual:5}  # its fitness is their mean return
survival: ${usual:0.2}
initial_spread: ${usual:1.0}
mutation_rate: ${usual:0.9}
mutation_power: ${usual:0.25}
add_node: ${usual:0.02}
add_link: ${usual:0.1}
compatibility_threshold: ${usual:1.5}
stagnation: ${usual:15}
usual:
  # Budgets count every network's episodes: 250 make a generation at the settings above.
  source: {episodes: 2500}
  target: {episodes: 5000, evaluate_every: null}
  threshold: {window: 250}
  with:  # tuned for learning from scratch: see docs/policy_transfer.md and docs/representations.md
    mountain_car*:
      learner: {population: 5, episodes_per_network: 1}
      source: {episodes: 300}
      target: {steps: null, episodes: 200}
      threshold: {window: 10}
    job_scheduling*:
      learner: {population: 10, episodes_per_network: 1}
      source: {episodes: 750}
      target: {episodes: 600}
      threshold: {window: 50}
    keepaway_*:
      learner: {population: 20, episodes_per_network: 1, mutation_power: 0.15}
      source: {episodes: 3000}
      target: {steps: 180000}
      threshold: {value: 6, window: 400}
      metrics: {window: 200}
    keepaway_3v2*:
      threshold: {value: 9}
