"""Each module here adds its handlers to the server in `register`. All are loaded at start-up, so keep them light."""
