"""Event sourcing, with no game in it. It is pure: the clock and the store are handed in.

Read it in this order: event, decider, stream, cycle. Then records and audit, which make a log evidence.
"""
