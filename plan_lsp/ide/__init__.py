"""What an editor shows and offers, as pure functions of a plan. Knows nothing of LSP."""
