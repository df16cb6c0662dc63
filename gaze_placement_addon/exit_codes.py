"""How a command, or one level of a batch, ended."""

DONE, OUR_FAULT, BAD_INPUT, GOAL_NOT_MET, INTERRUPTED = 0, 1, 2, 3, 130
