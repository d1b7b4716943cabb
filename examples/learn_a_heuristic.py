"""Trains a small network with no labels, scores it against the optimum, and solves with it. It needs only NumPy."""

import argparse

import numpy as np

import fewest

ROUNDS = 50


class Network:
    """One hidden layer over which tile is in which cell, trained with Adam."""

    def __init__(self, cells, hidden, random):
        self.cells = cells
        self.weights = [random.normal(0, 0.3, (cells * cells, hidden)), random.normal(0, 0.1, hidden)]
        self.moments = [np.zeros((2, *each.shape)) for each in self.weights]

    def forward(self, rows):
        inputs = np.eye(self.cells)[rows].reshape(len(rows), -1)
        hidden = np.maximum(inputs @ self.weights[0], 0)
        return inputs, hidden, hidden @ self.weights[1]

    def __call__(self, rows):
        return self.forward(rows)[2]

    def learn(self, rows, distances, rate):
        inputs, hidden, estimates = self.forward(rows)
        errors = (estimates - distances) / len(rows)
        gradients = [inputs.T @ (np.outer(errors, self.weights[1]) * (hidden > 0)), hidden.T @ errors]
        for weights, (mean, square), gradient in zip(self.weights, self.moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-8)


def main(puzzle="3x3", count=5000, steps=5000, width=100):
    random, exact = np.random.default_rng(0), fewest.Solver(puzzle)
    network = Network(len(exact.goal), 128, random)
    model = fewest.BatchHeuristic(network)
    # Value iteration: each round learns what the last round's network says one move on, so it sees one move farther.
    for done in range(ROUNDS):
        rows = exact.random_walks(count, random.integers(0, 2 * done + 2, count), seed=random)
        targets = exact.value_targets(model, rows)
        for _ in range(steps // ROUNDS):
            batch = random.integers(count, size=256)
            network.learn(rows[batch], targets[batch], rate=0.01 * (1 - done / ROUNDS))

    fresh = exact.generate(100, seed=random)
    score = exact.score(model, fresh)
    print(score)

    beam = fewest.Solver(puzzle, algorithm=f"beam:{width}", heuristic=model)
    lengths = [solution.length for solution in beam.solve_many(fresh)]
    shortest = int(np.sum(lengths == exact.distances(fresh)))
    print(
        f"A beam of {width} solved {len(fresh) - lengths.count(None)} of {len(fresh)}, {shortest} optimally."
    )
    return score, shortest


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzle", default="3x3")
    parser.add_argument("--count", type=int, default=5000, help="how many positions each round learns from")
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--width", type=int, default=100, help="of the beam")
    main(**vars(parser.parse_args()))
