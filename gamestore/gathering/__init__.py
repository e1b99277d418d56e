"""Friends around one link, from the first seat taken to the last game. Players call it a table."""
