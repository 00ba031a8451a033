"""A space, a model's outputs and a sample in; a `Certificate` out."""
