# Learns with each prior and from scratch at once, and follows whichever pays
_target_: headstart.transfer.guard.method.Guarded
base: ${usual:null}  # the method that builds the priors: the domain's usual one, or else q_reuse
method: ${usual:{}}  # overrides for that method, such as transfer_method.method.form=state
scratch: ${usual:{}}  # overrides for the learner that has no prior, such as step_size
scratch_approximator: ${usual:{}}  # overrides for its approximator, such as tiles
pool: null  # source tasks to a prior; null is 1, or source.tasks for a method that pools them
first_turn: null  # decisions that a prior gets before any episode has ended; null suits the task
forgetting: 1.0  # after t episodes, the return of episode i weighs (i / t) to this power
exploration: 1.0  # scales the noise of Thompson sampling; 0 always follows the leader
usual:
  computed_by: headstart.transfer.guard.config.resolve_guarded
