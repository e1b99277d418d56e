"""The read side: what a log says, for one viewer. All of it is pure."""
