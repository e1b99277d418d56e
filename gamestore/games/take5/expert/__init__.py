"""The Take5 expert: it reads the opponents, guesses their hands, and plays every move out on the same guesses.

Arrays end in two axes, the move being judged and the guessed deal. An axis has length 1 for as long as
nothing varies along it. Along an axis of players, the seat that is choosing comes first.
"""
