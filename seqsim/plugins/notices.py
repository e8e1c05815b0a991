"""Tells the user something about a plug-in, from whichever process runs it."""

import logging
from functools import cache

NOTICE = "seqsim.notice"  # The logger whose records are shown, and not only kept in the log.


@cache
def tell_once(sentence: str) -> None:
    """A worker hands it to the main process. Anywhere else, it goes to standard error."""
    logging.getLogger(NOTICE).warning("%s", sentence)
