"""A source budget that ends when more training is unlikely to pay."""
