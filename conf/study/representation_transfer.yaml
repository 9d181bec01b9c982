# 2D Mountain Car with a new representation: joint tiles, a value network or a policy network
settings: domain=mountain_car transfer_method=representation placebo=true replicates=15
arms:
  tiles scratch: transfer_method=none
  complexified: source.episodes=20
  NEAT to tiles: source.learner=neat source.episodes=300 source.settings.learner.population=30
  network scratch: approximator=network transfer_method=none
  tiles to network: approximator=network
  NEAT scratch: learner=neat transfer_method=none
  tiles to NEAT: learner=neat source.domain=mountain_car_paper source.episodes=100
claims:
  - claim: Complexification beats scratch and its placebo (gap in mean return to the better)
    measure: area("complexified") - max(area("tiles scratch"), area("complexified placebo"))
    above: 0
  - claim: Tiles fitted to a policy network beat scratch and their placebo (gap in mean return to the better)
    measure: area("NEAT to tiles") - max(area("tiles scratch"), area("NEAT to tiles placebo"))
    above: 0
  - claim: A value network fitted to tiles beats scratch and its placebo (gap in mean return to the better)
    measure: area("tiles to network") - max(area("network scratch"), area("tiles to network placebo"))
    above: 0
  - claim: A policy network fitted to tiles beats scratch and its placebo (gap in mean return to the better)
    measure: area("tiles to NEAT") - max(area("NEAT scratch"), area("tiles to NEAT placebo"))
    above: 0
  - claim: Complexification saves steps when the source's are counted (ratio of total times)
    measure: total_time("complexified") / total_time("tiles scratch")
    below: 1
