"""Event sourcing, and nothing of what it is used for. It is pure: the clock and the store are handed in.

Read it in this order: event, decider, stream, cycle and projection. Then records, audit, receipts and journal, which
make a log evidence.
"""
