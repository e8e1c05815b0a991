"""The commands, in a module for each panel of `seqsim --help`."""
