# Learns with each prior and from scratch at once, and follows whichever pays
_target_: headstart.transfer.guard.method.Guarded
base: null  # q_reuse, shaping or value_function; null is the domain's usual one, or else q_reuse
method: {}  # overrides for that method, such as transfer_method.method.form=state
scratch: {}  # overrides for the learner that has no prior, such as step_size
pool: null  # source tasks to a prior; null is 1, or source.tasks for shaping
first_turn: 200  # decisions that a prior gets before any episode has ended
forgetting: 1.0  # after t episodes, the return of episode i weighs (i / t) to this power
exploration: 1.0  # scales the noise of Thompson sampling; 0 always follows the leader
