defaults:
  - headstart
  - _self_
  - override domain: cliff

hydra:
  searchpath: [pkg://headstart.conf]

# Keys of your own. Headstart ignores them, but its keys can refer to them.
note: First try
boldness: 0.01

learner:
  epsilon: ${boldness}
