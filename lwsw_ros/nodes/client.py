"""Feed-forward torque for a Python controller, from ~/predict, without ever waiting for it."""

import math
import time
from array import array
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rclpy.node import Node

from lwsw_ros import _core
from lwsw_ros.models.base import Floats
from lwsw_ros.srv import Predict

_USABLE = (Predict.Response.OK, Predict.Response.LIMITED)
_GIVE_UP_SECONDS = 0.5


class FeedForward:
    """Call `effort` once per control cycle, from the thread that spins `node`.

    The effort fades to zero over `fade_time` seconds when answers are untrusted, older than
    `stale_after` seconds or not commands, fades in again likewise, and never changes by more than
    `max_slew` a second. `period` is the control cycle in seconds.
    """

    def __init__(
        self,
        node: Node,
        joints: Sequence[str],
        period: float,
        service: str = "lwsw/predict",
        stale_after: float = 0.05,
        fade_time: float = 0.25,
        max_slew: float = 500.0,
    ) -> None:
        if not all(value > 0 for value in (period, stale_after, fade_time, max_slew)):
            raise ValueError("period, stale_after, fade_time and max_slew must be positive")
        self._log = node.get_logger()
        self._client = node.create_client(Predict, service)
        self._request = Predict.Request(name=list(joints))
        self._stale_after = stale_after
        self._gain_step = period / fade_time
        self._effort_step = max_slew * period
        self._call: Any = None
        self._called_at = 0.0
        self._usable_since = -math.inf
        self._answer = self._effort = np.zeros(len(joints))
        self.gain = 0.0
        """The share of the answer in use, from 0 to 1."""
        self.status = Predict.Response.UNKNOWN
        """Of the last answer."""
        self.round_trips: deque[float] = deque(maxlen=100_000)
        """Of the latest calls, in seconds."""

    def effort(self, position: ArrayLike, velocity: ArrayLike, acceleration: ArrayLike) -> Floats:
        """Ask about this desired motion, and return the effort from the answers so far.

        The answer comes a cycle late, so pass the next cycle's motion.
        """
        now = time.monotonic()
        if self._call is not None and now - self._called_at > _GIVE_UP_SECONDS:
            self._client.remove_pending_request(self._call)
            self._call = None
        if self._call is None:
            request = self._request
            request.position, request.velocity, request.acceleration = (
                array("d", np.asarray(values, float).tobytes())
                for values in (position, velocity, acceleration)
            )
            self._called_at = now
            self._call = self._client.call_async(request)
            self._call.add_done_callback(self._take)
        fresh = now - self._usable_since <= self._stale_after
        self.gain = min(1.0, max(0.0, self.gain + (self._gain_step if fresh else -self._gain_step)))
        change = self.gain * self._answer - self._effort
        self._effort = self._effort + change.clip(-self._effort_step, self._effort_step)
        return self._effort.copy()

    def _take(self, call: Any) -> None:
        if call is not self._call:
            return
        self._call = None
        self.round_trips.append(time.monotonic() - self._called_at)
        response = call.result()
        self.status = response.status
        self._usable_since = -math.inf
        if response.status in _USABLE and response.is_command:
            self._answer, self._usable_since = np.array(response.effort), self._called_at
        elif response.status in _USABLE:
            self._log.error(_core.UNKNOWN_CONVENTION, once=True)
        elif response.status == Predict.Response.BAD_REQUEST:
            self._log.error("~/predict refuses the joints or the motion", once=True)
