"""SwitchingModel on the experiments of Toussaint and Vijayakumar (2005)."""

import numpy as np
from harness import table
from sklearn.ensemble import HistGradientBoostingRegressor
from switching_plots import plot_levers, plot_line, plot_plane

from lwsw_ros import LWPR, SwitchingModel
from lwsw_ros.sim.levers import record_levers
from lwsw_ros.sim.pieces import RandomPieces

CASES = [(2, 1_000), (5, 10_000), (10, 10_000)]
FUNCTIONS = 10
MEASURES = {
    "Family error": "≤ 0.012 / 0.011 / 0.011",
    "Mean absolute error": "≤ 0.07 / 0.025 / 0.05",
    "Models": "≤ 13",
    "Error with 10% outliers, over that without": "≤ 1.5",
    "Classification error": "",
    "Its floor": "",
    "Mean absolute error, one pass of `update`": "",
    "Mean absolute error, LWPR": "",
    "Mean absolute error, boosted trees": "",
}


def boosted_trees():
    return HistGradientBoostingRegressor(max_iter=400, early_stopping=False)


def classification_floor(function, x, y):
    """How often the true piece is not the eligible true piece that fits the target best."""
    cells = function.cell(x)
    pieces = np.unique(cells)
    centres = np.array([x[cells == piece].mean(axis=0) for piece in pieces])
    between = np.einsum("njd,ijd->nij", x[:, None] - centres, centres[:, None] - centres) < 0
    misfit = np.abs(np.array([function.of_piece(x, piece) for piece in pieces]).T - y)
    return np.mean(pieces[np.where(between.any(axis=2), np.inf, misfit).argmin(axis=1)] != cells)


def trial(n_in, count, seed):
    function = RandomPieces(n_in, seed=seed)
    x, y = function.sample(count)
    queries, targets = function.sample(10_000)

    def error(model):
        return np.abs(model.predict(queries).ravel() - function(queries).ravel()).mean()

    model = SwitchingModel(n_in, 1).fit(x, y)
    online = SwitchingModel(n_in, 1)
    online.update(x, y)
    return [
        model.family_error(queries, targets),
        error(model),
        model.n_models[0],
        error(SwitchingModel(n_in, 1).fit(*function.sample(count, outliers=0.1))),
        model.classification_error(queries, targets),
        classification_floor(function, queries, targets),
        error(online),
        error(LWPR(n_in, 1).fit(x, y)),
        error(boosted_trees().fit(x, y.ravel())),
    ]


def levers(seed):
    train, test = record_levers(10_000, 2 * seed), record_levers(10_000, 2 * seed + 1)
    model = SwitchingModel(5, 1).fit(train.inputs, train.torque)
    seen, found = model.regime(train.inputs), model.regime(test.inputs)
    pieces = range(model.n_models[0])
    meaning = np.array(
        [np.bincount(train.contact[seen == p], minlength=3).argmax() for p in pieces]
    )
    right = meaning[found] == test.contact
    largest = [np.bincount(seen[train.contact == kind]).argmax() for kind in range(3)]
    if seed == 0:
        plot_levers(test, found)
    strict = right & np.isin(found, largest)
    return [seed, len(pieces), f"{right.mean():.1%}", f"{strict.mean():.1%}"]


def report() -> str:
    plot_line()
    plot_plane()
    means = np.array(
        [np.mean([trial(*case, seed) for seed in range(FUNCTIONS)], axis=0) for case in CASES]
    ).T
    means[3] /= means[1]
    header = ["", *(f"{n_in}-D, {count:,} points" for n_in, count in CASES), "Target"]
    rows = [[name, *row, goal] for (name, goal), row in zip(MEASURES.items(), means, strict=True)]
    lever_header = ["Run", "Pieces", "Right of the three", "Counting only the three main pieces"]
    return f"""## SwitchingModel: accuracy

The paper's random functions: 10 linear pieces, and
noise of deviation 0.1 that the model is not told. Means of {FUNCTIONS} functions, by `fit` with
defaults, on 10,000 fresh points. Absolute errors are from the noise-free function. The floor is the
classification error of the true function. The trees are scikit-learn's
`HistGradientBoostingRegressor`, with 400 rounds.

{table(header, rows)}

The two levers in MuJoCo: 10,000 samples to learn, and 10,000 of another run to test. Each piece
is named free, left or right by the simulator's contact flag on those learnt. The target is 97%.
Pieces beyond three model the hardest impacts, or share one kind of motion between them.

{table(lever_header, [levers(seed) for seed in range(4)])}
"""
