"""The service around the rules: the log, its store, the API and the command line."""
