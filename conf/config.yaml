# `${usual:x}` is the value that the chosen domain or method brings, or x if none brings one.
# `headstart --cfg job` shows what each comes to. docs/configuration.md explains every key.
defaults:
  - _self_
  - learner: sarsa
  - approximator: table
  - transfer_method: none
  - mapping: hand_coded
  - potential_target: optimal
  - feature_selector: all
  - domain: mountain_car_3d  # after the groups above, so that it can choose among their options
  - study: null

name: null  # the study's or the domain's
seed: 0
replicates: ${usual:25}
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
  episodes: ${usual:100}  # or auto, which stops when more is unlikely to pay
  steps: ${usual:null}
  transitions: ${usual:20000}  # kept for methods that learn from them
  settings: {}  # overrides for the source, such as source.settings.learner.step_size=0.3

target:
  episodes: ${usual:200}
  steps: ${usual:null}  # when given, it replaces the episodes
  evaluate_every: ${usual:null}  # score a greedy episode after every so many
  shuffle: false  # put its variables and actions in a random order, anew for each replicate
  pilot: null  # the steps of a short trial, from which a source's benefit is predicted

threshold:
  value: ${usual:null}
  window: ${usual:10}

metrics:
  window: ${usual:null}  # of the initial and final performance; null takes the threshold's
  floor: ${usual:null}  # of the transfer ratio; null takes the worst episode seen

hydra:
  job:
    name: headstart
  run:
    dir: ${output_dir}/hydra/${now:%Y-%m-%d_%H-%M-%S_%f}
  sweep:
    dir: ${output_dir}/hydra/${now:%Y-%m-%d_%H-%M-%S_%f}
  job_logging:
    formatters:
      bare:
        format: "%(message)s"
    handlers:
      console:
        level: WARNING
        formatter: bare
        stream: ext://sys.stderr
  help:
    app_name: headstart
    template: |
      Does what an agent learned elsewhere make it learn this task faster?

        headstart [GROUP=OPTION ...] [KEY=VALUE ...]   transfer beside scratch
        headstart -m KEY=A,B ...                       a sweep, compared in one table
        headstart study=NAME                           a named sweep, with figures and claims
        headstart --cfg job ...                        every key, with the value it would have

        headstart list           every option of every group
        headstart report [NAME]  figures and tables again, without training
        headstart ui [NAME]      browse the runs in MLflow
        headstart check ...      test your own domain or method, found through --config-dir
        headstart tune ...       tune each arm with equal effort, and write them as a study
        headstart similarity ... rank candidate sources from a small sample of the target

      == Config groups ==

      $APP_CONFIG_GROUPS
      ${hydra.help.footer}
