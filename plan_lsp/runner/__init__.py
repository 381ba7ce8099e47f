"""From a plan to finished work: what is ready, the hand-off, claims and the run."""
