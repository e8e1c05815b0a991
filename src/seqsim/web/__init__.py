"""The local web app of `seqsim serve`."""
