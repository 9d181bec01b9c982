# Takes the sources' best action, less often with each episode
_target_: advice.Advice
trust: 0.5
fade: 0.99
