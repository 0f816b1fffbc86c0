"""Time every command and every endpoint, on a small input and on ten times the usual one."""
