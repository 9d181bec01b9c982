"""Result files, their keys and provenance, and MLflow's index of them."""
