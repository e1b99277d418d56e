"""The commands that start a game or move in one."""
