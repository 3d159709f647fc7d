"""The figures of docs/switching.md."""

import numpy as np
from harness import IMAGES
from matplotlib.figure import Figure

from lwsw_ros import LWPR, SwitchingModel
from lwsw_ros.sim.pieces import RandomPieces

SIDE = 200
GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2), axis=-1).reshape(-1, 2)


def panels(count, width, **options):
    figure = Figure(figsize=(width, 3.2), layout="constrained")
    return figure, figure.subplots(1, count, **options)


def save(figure, name):
    IMAGES.mkdir(exist_ok=True)
    figure.savefig(IMAGES / name, dpi=85)


def plot_line():
    """The paper's figure 4."""
    function = RandomPieces(1, seed=4)
    x, y = function.sample(1000)
    model = SwitchingModel(1, 1).fit(x, y)
    grid = np.linspace(-1, 1, 2000)[:, None]
    curves = {
        "SwitchingModel, most likely": model.predict(grid),
        "SwitchingModel, averaged": model.predict_averaged(grid),
        "LWPR": LWPR(1, 1).fit(x, y).predict(grid),
    }
    figure, axes = panels(3, 11, sharey=True)
    for axis, (title, curve) in zip(axes, curves.items(), strict=True):
        axis.plot(x, y, ".", color="0.8", markersize=2, label="samples")
        axis.plot(grid, function(grid), "k--", linewidth=0.8, label="truth")
        axis.plot(grid, curve, label="model")
        axis.set(title=title, xlabel="x")
    axes[0].set_ylabel("y")
    axes[0].legend()
    save(figure, "switching_line.png")


def plot_surfaces(surfaces, name, **colours):
    """Values on GRID, side by side in one colour scale."""
    figure, axes = panels(len(surfaces), 3.4 * len(surfaces), sharey=True)
    for axis, (title, values) in zip(axes, surfaces.items(), strict=True):
        image = axis.imshow(
            values.reshape(SIDE, SIDE), extent=(-1, 1, -1, 1), origin="lower", **colours
        )
        axis.set_title(title)
    figure.colorbar(image, ax=axes)
    save(figure, name)


def plot_plane():
    """The paper's figure 5."""
    function = RandomPieces(2, seed=0)
    x, y = function.sample(1000, noise=0.01)
    surfaces = {
        "Truth": function(GRID),
        "SwitchingModel": SwitchingModel(2, 1).fit(x, y).predict(GRID),
        "LWPR": LWPR(2, 1).fit(x, y).predict(GRID),
    }
    plot_surfaces(surfaces, "switching_plane.png", vmin=y.min(), vmax=y.max())


def plot_levers(data, pieces):
    """The paper's figure 8."""
    figure, (left, right) = panels(2, 10, sharey=True)
    for piece in np.argsort(-np.bincount(pieces)):
        inputs, torque = data.inputs[pieces == piece], data.torque[pieces == piece]
        left.plot(inputs[:, 0] - inputs[:, 1], torque, ".", ms=2, label=f"{len(torque)} samples")
        right.plot(inputs[:, 4], torque, ".", ms=2)
    left.set(xlabel="relative angle (rad)", ylabel="torque (N m)")
    right.set(xlabel="acceleration of the driven lever (rad/s²)", xlim=(-15, 15))
    figure.legend(title="Pieces", loc="outside right upper", markerscale=4)
    save(figure, "switching_levers.png")
