# Rule transfer: a decision list that sums up the source's policy advises the learner
_target_: headstart.transfer.rules.method.RuleTransfer
form: ${usual:extra_action}  # or value_bonus, extra_variable
bonus: ${usual:10.0}  # of value_bonus
forced_episodes: ${usual:100}  # of the other forms, which follow the advice for so long
initial_value: ${usual:0.0}  # and start Q here, which should be pessimistic
samples: ${usual:20000}  # decisions of the source that are watched
epsilon: ${usual:0.1}  # its exploration meanwhile
leaves: ${usual:12}  # of the tree that the rules come from
support: ${usual:100}  # the fewest samples in a leaf
tolerance: ${usual:0.002}  # the share of samples that a rule or a condition must be worth
usual:
  with:
    hand_coded: &given  # enough for the placebo; a learned mapping needs more
      source: {transitions: 1000}
    partial: *given
    shuffled: *given
    keepaway_3v2*:
      source: {domain: ringworld}
    from_ringworld:
      source: {episodes: 10000}
    from_knight_joust:  # its table needs finer bins than Keepaway's tiles
      source: {settings: {domain: {distance_width: 0.25}}}
    mountain_car*:
      transfer_method: {initial_value: -300, epsilon: 0.3, samples: 5000}
    mountain_car_3d*:  # advice must say which plane a push acts in
      mapping: {which: per_plane}
