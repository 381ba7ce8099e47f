"""Other tools' plans, read into records that remember where each value came from."""
