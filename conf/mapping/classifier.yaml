# Learned by classifying the transitions of objects, into which you group the variables
_target_: headstart.mappings.classifier.Classifier
episodes: ${usual:null}  # of random actions; null plays 25, or more if needed to fill `transitions`
transitions: ${usual:5000}  # used from each task
skip_unseen: ${usual:false}  # leave a constant variable or an untried action unmapped
trees: 10
actions: votes  # each source action by its share of the votes; or best
# The variables of each type of object. Each text that fits the * makes one object.
objects:
  - ["*", "*_velocity"]  # Mountain Car: an axis
  - [dist_k1_c]  # Keepaway: the keeper with the ball, a teammate and a taker
  - [dist_k1_k*, dist_k*_c, min_dist_k*_t, min_angle_k*]
  - [dist_k1_t*, dist_t*_c]
  - [type*_age0, type*_age50, type*_age100, type*_age150]  # job scheduling: a type of job
