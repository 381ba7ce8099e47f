"""One file per rule: its page, its check and its fix. No rule knows that its findings are cached."""
