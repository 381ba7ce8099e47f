"""Each module here is the subcommand of its name, held in `command` and loaded only when it is used."""
