"""Each command's whole job, as one call."""
