"""The demo's figures and plot."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


class DemoResult:
    """From the record that the demo's controller saves."""

    def __init__(self, record: Path) -> None:
        with np.load(record) as arrays:
            self._record = dict(arrays)
        self._switch = int(self._record["switch"])
        self._error = 1e3 * np.sqrt(np.mean(self._record["errors"] ** 2, axis=1))
        self._time = np.arange(len(self._error)) * self._record["period"]
        self.before = float(np.sqrt(np.mean(self._error[: self._switch] ** 2)))
        self.after = float(np.sqrt(np.mean(self._error[-self._switch :] ** 2)))

    def summary(self) -> str:
        trips = 1e6 * self._record["round_trips"]
        lines = [
            f"Tracking error before learning: {self.before:6.2f} mrad RMS (feedback alone)",
            f"Tracking error after learning:  {self.after:6.2f} mrad RMS "
            f"({self.before / self.after:.1f}x lower, on motion not seen before)",
        ]
        if trips.size:
            median, tail = np.percentile(trips, [50, 99])
            lines.append(
                f"Service latency: median {median:.0f} us, p99 {tail:.0f} us "
                f"({trips.size} round trips from the Python controller)"
            )
        return "\n".join(lines)

    def plot(self, path: Path) -> None:
        figure = Figure(figsize=(9, 5), dpi=100, constrained_layout=True)
        error, torque = figure.subplots(2, sharex=True)
        error.semilogy(self._time, self._error, color="C3", linewidth=1)
        error.set(ylabel="tracking error (mrad)", ylim=(self.after / 5, None))
        error.set_title(
            f"Feed-forward from the dashed line on: {self.before:.1f} → {self.after:.1f} mrad"
        )
        torque.plot(self._time, self._record["commands"][:, 1], color="0.7", label="command")
        torque.plot(self._time, self._record["feed_forward"][:, 1], lw=1, label="its learnt part")
        torque.set(xlabel="time (s)", ylabel="shoulder torque (N m)")
        torque.legend(loc="lower right")
        for axes in (error, torque):
            axes.axvline(self._time[self._switch], color="0.3", linestyle="--")
            axes.grid(alpha=0.3)
        figure.savefig(path)
