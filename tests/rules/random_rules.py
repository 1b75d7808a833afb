from protocol.games import GAMES, house_rules


def random_rules(game, random):
    chosen = {option.name: str(random.choice(option.values)) for option in GAMES[game].options}
    if "rounds" in chosen:  # or nearly every draw would be a limit that no game reaches
        chosen["rounds"] = str(random.choice([1, 2, 4, 20, 40]))
    return house_rules(game, chosen)
