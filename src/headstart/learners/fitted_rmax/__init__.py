"""Fitted R-max, which plans in a model made of instances, and TIMBREL, which transfers them."""
