import gamestore

SEATS = ["ann", "bo", "bot:greedy"]


def begun(**changes):
    return gamestore.start("take5", **{"seats": SEATS, "seed": 7, "rules": "official", "deals": 2, **changes})


def stepped(game, pick=0):
    seat = game.waiting_for[0]
    return game.play(seat, game.moves(seat)[pick])


def played_out(game, pick=0):
    while game.waiting_for:
        game = stepped(game, pick)
    return game.resume()
