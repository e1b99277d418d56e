"""The Take5 expert: it guesses the other hands, and plays every move out on the same guesses.

Arrays end in two axes, the move being judged and the guessed deal. An axis has length 1 for as long as
nothing varies along it. Whatever decides a move is integer arithmetic, so a seed repeats on any machine.
"""
