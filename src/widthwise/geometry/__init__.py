"""What depends on a space and not on a sample."""
