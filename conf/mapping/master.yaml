# MASTER: learned from random actions, by model error or, for large tasks, by a scalable search
_target_: headstart.mappings.master.finder.Master
episodes: ${usual:null}  # of random actions; null plays 25, or more if needed to fill `transitions`
transitions: ${usual:5000}  # used from each task
skip_unseen: ${usual:false}  # leave a constant variable or an untried action unmapped
search: auto  # enumerate up to 256 state mappings, and anneal beyond
model:
  _target_: headstart.mappings.master.models.Polynomial
robust: true  # false scores by the paper's plain means: see docs/mappings.md
restarts: 10
match_widths: true  # the annealing pairs only variables with the same usual tile width
actions: auto  # inverse_error after enumerating and per_view after annealing; or best, average
sources: inverse_error  # or best, average
