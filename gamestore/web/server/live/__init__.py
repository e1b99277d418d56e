"""The games and gatherings that a server is following, and the one way in which it changes them."""
