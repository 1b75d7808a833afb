"""Trains the network by smooth fictitious play against itself.

The network learns what each move scores, and after each batch its strategy shifts a little towards
the moves that score best. Small shifts keep self-play from running in circles. A policy gradient
corrects for the errors in those scores; alone, it would never take up a move that it had dropped.
"""

import numpy as np

from p2p.games.liars_dice.bots.outlook import AMOUNTS
from tests.training.rounds import BIDS, LEARNS, Rounds, Tables

WIDTH = 64
OUTPUTS = AMOUNTS + 2  # for each face; the calls are read at the standing bid's face
BATCHES = 700
ROUNDS_A_BATCH = 4096
MOVES_A_STEP = 768
TREMBLE = 0.04  # of bids are made at random, so that odd bids have been met before
MIXING = (0.15, 0.04)  # a move that scores so much less is made e times less often; first to last
LEARNING_RATE = (2e-3, 1.5e-4)
SHIFT = 0.06
STEADINESS = 5.0  # the weight of the shifted strategy, against the policy gradient
AVERAGING = 0.002


def new_weights(inputs, random):
    def matrix(rows, columns, scale=1.0):
        return np.float32(random.normal(0, scale * (2 / rows) ** 0.5, (rows, columns)))

    return {
        "first": matrix(inputs, WIDTH),
        "first_bias": np.zeros(WIDTH, np.float32),
        "second": matrix(WIDTH, WIDTH, 0.8),
        "pooled": matrix(WIDTH, WIDTH, 0.5),
        "second_bias": np.zeros(WIDTH, np.float32),
        "last": matrix(WIDTH, 2 * OUTPUTS, 0.05),
        "last_bias": np.zeros(2 * OUTPUTS, np.float32),
    }


def layers(weights, inputs):
    """The twin of `Network.outputs`, for many rounds. `inputs` is by round, face and feature."""
    size = len(inputs)
    first = inputs.reshape(size * 6, -1) @ weights["first"]
    first += weights["first_bias"]
    np.maximum(first, 0, out=first)
    mean = np.einsum("rfw->rw", first.reshape(size, 6, -1)) / 6
    second = first @ weights["second"]
    second.reshape(size, 6, -1)[:] += (mean @ weights["pooled"] + weights["second_bias"])[:, None]
    np.maximum(second, 0, out=second)
    outputs = second @ weights["last"] + weights["last_bias"]
    return first, mean, second, outputs.reshape(size, 6, 2, OUTPUTS)


def by_move(outputs, face, legal):
    """The chance of each move, its logarithm, and the move's expected score."""
    calls = outputs[np.arange(len(face)), face, :, AMOUNTS:]
    logits, scores = (
        np.hstack([outputs[:, :, head, :AMOUNTS].reshape(-1, BIDS), calls[:, head]])
        for head in (0, 1)
    )
    logits = np.where(legal, logits, np.float32(-1e4))
    logits = np.maximum(logits - logits.max(1, keepdims=True), -30)
    chances = np.exp(logits) * legal
    total = chances.sum(1, keepdims=True)
    return chances / total, logits - np.log(total), scores


def play_batch(weights, tables, random):
    """Plays rounds to their end. Gives each decision with an unbiased score for every move."""
    rounds, steps = Rounds(tables, ROUNDS_A_BATCH, random), []
    while len(live := rounds.live):
        inputs, legal, calls = rounds.look()
        inputs, face = np.ascontiguousarray(inputs), rounds.face[live]
        chances, _, scores = by_move(layers(weights, inputs)[-1], face, legal)
        chances = rounds.with_habits(chances, legal)
        tried = chances.copy()
        # Trembles lean to the lower amounts, as people's bids do.
        odd = legal[:, :BIDS] * np.tile(np.float32(0.5) ** np.arange(AMOUNTS), 6)
        tried[:, :BIDS] += TREMBLE * odd / np.maximum(odd.sum(1, keepdims=True), 1)
        tried /= tried.sum(1, keepdims=True)
        ladder = tried.cumsum(1)
        moves = (ladder <= random.random((len(live), 1), np.float32) * ladder[:, -1:]).sum(1)
        moves = np.minimum(moves, tried.shape[1] - 1 - legal[:, ::-1].argmax(1))
        steps.append((live, inputs, face, legal, calls, chances, tried, scores, moves))
        rounds.play(moves)
    decisions, later = [], np.zeros((0, calls.shape[2]), np.float32)
    for step in reversed(range(len(steps))):
        live, inputs, face, legal, calls, chances, tried, scores, moves = steps[step]
        players, rows, bids = rounds.players[live], np.arange(len(live)), moves < BIDS
        seat, taken = step % players, (rows[bids], moves[bids])
        # What the mover's own score means for each seat, as a baseline.
        sides = np.where(np.arange(later.shape[1]) == seat[:, None], 1, -1 / (players[:, None] - 1))
        value = np.einsum("rc,rcs->rs", chances[:, BIDS:], calls)
        value += (chances * scores)[:, :BIDS].sum(1, keepdims=True) * sides
        surprise = later - scores[taken][:, None] * sides[bids]
        value[bids] += (chances[taken] / tried[taken])[:, None] * surprise
        # A call's score is known whether it was made or not.
        targets, known, estimates = scores.copy(), legal.copy(), scores.copy()
        known[:, :BIDS], known[taken] = False, True
        targets[:, BIDS:] = estimates[:, BIDS:] = calls[rows, :, seat]
        own_surprise = surprise[np.arange(len(later)), seat[bids]]
        targets[taken] += own_surprise
        estimates[taken] += own_surprise / tried[taken]
        learns = rounds.habit[live, seat] == LEARNS
        columns = (inputs, face, legal, chances, scores, estimates, targets, known)
        decisions.append([column[learns] for column in columns])
        later = value
    return [np.concatenate(column) for column in zip(*decisions, strict=True)]


def gradients(weights, mixing, inputs, face, legal, played, foreseen, estimates, targets, known):
    size = len(face)
    first, mean, second, outputs = layers(weights, inputs)
    chances, logarithms, scores = by_move(outputs, face, legal)
    worth = estimates - mixing * logarithms
    ascent = chances * (worth - (chances * worth).sum(1, keepdims=True))
    foreseen = np.where(legal, foreseen, -9)
    best = legal * np.exp(np.maximum((foreseen - foreseen.max(1, keepdims=True)) / mixing, -30))
    shifted = played + SHIFT * (best / best.sum(1, keepdims=True) - played)
    strategy_slope = STEADINESS * (chances - shifted) - np.clip(ascent, -3, 3)
    at_outputs = np.zeros_like(outputs)
    for head, slope in enumerate([strategy_slope, 0.5 * known * (scores - targets)]):
        at_outputs[:, :, head, :AMOUNTS] = slope[:, :BIDS].reshape(size, 6, AMOUNTS)
        at_outputs[np.arange(size), face, head, AMOUNTS:] = slope[:, BIDS:]
    at_outputs = at_outputs.reshape(size * 6, -1) / size
    at_second = at_outputs @ weights["last"].T
    at_second *= second > 0
    at_pool = np.einsum("rfw->rw", at_second.reshape(size, 6, -1))
    at_first = at_second @ weights["second"].T
    at_first.reshape(size, 6, -1)[:] += (at_pool @ weights["pooled"].T / 6)[:, None]
    at_first *= first > 0
    ones = np.ones(size * 6, np.float32)
    return {
        "first": inputs.reshape(size * 6, -1).T @ at_first,
        "first_bias": ones @ at_first,
        "second": first.T @ at_second,
        "pooled": mean.T @ at_pool,
        "second_bias": at_pool.sum(0),
        "last": second.T @ at_outputs,
        "last_bias": ones @ at_outputs,
    }


def train(batches=BATCHES):
    """Yields the weights after each batch, averaged over the latest steps. The steps are Adam's."""
    random, tables = np.random.default_rng(0), Tables()
    weights = new_weights(Rounds(tables, 1, random).look()[0].shape[2], random)
    drift, noise = ({name: np.zeros_like(w) for name, w in weights.items()} for _ in range(2))
    average, steps = {name: w.copy() for name, w in weights.items()}, 0
    for batch in range(batches):
        done = batch / batches
        mixing = MIXING[0] * (MIXING[1] / MIXING[0]) ** min(1, done / 0.8)
        rate = LEARNING_RATE[0] + (LEARNING_RATE[1] - LEARNING_RATE[0]) * done
        decisions = play_batch(weights, tables, random)
        order = random.permutation(len(decisions[0]))
        for rows in np.array_split(order, len(order) // MOVES_A_STEP):
            steps += 1
            slopes = gradients(weights, mixing, *(column[rows] for column in decisions))
            for name, slope in slopes.items():
                drift[name] += max(0.1, 1 / steps) * (slope - drift[name])
                noise[name] += max(0.005, 1 / steps) * (slope**2 - noise[name])
                weights[name] -= rate * drift[name] / (np.sqrt(noise[name]) + 1e-7)
                average[name] += max(AVERAGING, 1 / steps) * (weights[name] - average[name])
        yield average


def as_lists(weights):
    """The fields of a `Network`."""
    return {name: matrix.T.tolist() for name, matrix in weights.items()}


class QuickNetwork:
    """A `Network` that runs on numpy, for benchmarks that need a million moves."""

    def __init__(self, network):
        names = network.__struct_fields__
        self.weights = {name: np.float32(getattr(network, name)).T.copy() for name in names}

    def outputs(self, faces):
        return layers(self.weights, np.float32([faces]))[-1].reshape(len(faces), -1).tolist()
