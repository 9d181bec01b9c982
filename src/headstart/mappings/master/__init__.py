"""MASTER: inter-task mappings learned from the errors of a model."""
