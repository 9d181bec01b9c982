# A boat crosses a river to a dock that lies elsewhere in each task
_target_: river.River
size: 12
current: 0.3
discount: 0.99
max_steps: 1000
usual:
  source: {tasks: 8, episodes: 1000}
  target: {episodes: 1000}
  threshold: {value: -30, window: 20}
