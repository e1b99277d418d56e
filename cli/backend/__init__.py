"""What commands work on: a database or a server. `interface.py` says what both do."""
