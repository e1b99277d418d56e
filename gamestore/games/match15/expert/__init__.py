"""The Match 15 expert: it plays the open stacks and queues to the end, over many orders of the unseen cards.

Only the cards' numbers are used, since colours never matter.
"""
