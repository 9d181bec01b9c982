# Headstart's groups and keys. Your own Hydra application can put `headstart` in its defaults list.
# `${usual:x}` is the value that the chosen domain or method brings, or x if none brings one.
# `headstart --cfg job` shows what each comes to. docs/configuration.md explains every key.
defaults:
  - _self_
  - transfer_method: none
  - learner: sarsa
  - approximator: table
  - mapping: hand_coded
  - optional potential_target: optimal
  - optional feature_selector: all
  - domain: mountain_car_3d  # after the groups above, so that it can choose among their options
  - study: null
  # These put each group's option under `choices`, since usual values depend on it.
  - hydra/_choices/domain=${domain}
  - hydra/_choices/learner=${learner}
  - hydra/_choices/approximator=${approximator}
  - hydra/_choices/transfer_method=${transfer_method}
  - hydra/_choices/mapping=${mapping}
  - hydra/_choices/potential_target=${potential_target}
  - hydra/_choices/feature_selector=${feature_selector}

# OmegaConf.resolve works in place and in order, and a resolved value looks like a given one. So the
# method comes before the learner, and steps come before episodes.

name: null  # the study's or the domain's
seed: 0
replicates: ${usual:25}
placebo: null  # also run each transfer arm's placebo; null is true for a single run
threads: null  # every core
replicates_per_job: null  # with a launcher; null makes one job of each arm
output_dir: outputs
plot_dir: plots
figures: true
tracking: true

source:
  domain: ${usual:null}  # a domain or a list of them; null draws other tasks of the target's
  learner: ${usual:null}  # null: the source domain's usual one
  approximator: ${usual:null}
  transfer_method: ${usual:none}  # anything else makes a chain
  tasks: ${usual:1}
  steps: ${usual:null}
  episodes: ${usual:100}  # or auto, which stops when more is unlikely to pay
  transitions: ${usual:20000}  # kept for methods that learn from them
  load: null  # saved solutions in place of learning: a file, a list of files or a folder
  settings: ${usual:{}}  # for the source, such as source.settings.learner.step_size=0.3

target:
  steps: ${usual:null}  # when given, it replaces the episodes
  episodes: ${usual:200}
  evaluate_every: ${usual:null}  # score a greedy episode after every so many
  shuffle: false  # put its variables and actions in a random order, anew for each replicate
  pilot: null  # the steps of a short trial, from which a source's benefit is predicted

threshold:
  value: ${usual:null}
  window: ${usual:10}

metrics:
  window: ${usual:null}  # of the initial and final performance; null takes the threshold's
  floor: ${usual:null}  # of the transfer ratio; null takes the worst episode seen

# Settings that a feature carries out. Its function adapts the arm, if the setting is in use.
handlers:
  - {when: source.episodes=auto, call: headstart.transfer.auto_budget.config.with_auto_budget}
  - {when: target.pilot, call: headstart.transfer.similarity.config.with_pilot}
  - {when: source.load, call: headstart.solutions.config.with_saved_sources}
