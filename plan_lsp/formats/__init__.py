"""Other forms of a plan, to and from the model."""
