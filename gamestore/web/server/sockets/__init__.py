"""The WebSockets of games and gatherings."""
