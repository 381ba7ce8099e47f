"""The language server. pygls and lsprotocol live here, and only translate."""
