"""The commands for playing with friends, through a server."""
