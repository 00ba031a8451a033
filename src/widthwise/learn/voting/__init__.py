"""The parts of the vote: its half-spaces, their weights, its prototypes and its explanations."""
