"""The command line. Commands parse arguments, call the service and print."""
