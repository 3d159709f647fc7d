"""Streams that users have reported, as functions from time to the messages sent then."""

import numpy as np
from plant import JOINTS, state

NAN = float("nan")


def reordered(t, fields=None):
    fields = fields or state(t)
    if round(t * 1000) % 3:
        return fields
    return {key: value if key == "stamp" else value[::-1] for key, value in fields.items()}


def with_gripper(fields):
    extra = {"name": "finger", "position": 0.02, "velocity": NAN, "effort": NAN}
    return fields | {key: [value, *fields[key]] for key, value in extra.items()}


def impostor(fields):
    return fields | {"name": JOINTS[::-1], "position": [0, 0], "velocity": [], "effort": []}


def one_joint(fields, joint):
    return {k: v if k == "stamp" else v[joint : joint + 1] for k, v in fields.items()}


def wrapped(fields, offset=3.0):
    return fields | {"position": (np.add(fields["position"], offset) + np.pi) % (2 * np.pi) - np.pi}


def glitched(t, key, value):
    fields = state(t)
    return fields | {key: [fields[key][0], value]} if round(t * 1000) % 700 == 650 else fields


CASES = {
    "clean": lambda t: [state(t)],
    "joints in changing order": lambda t: [reordered(t)],
    "other joints with NaN": lambda t: [with_gripper(state(t))],
    "a second publisher, first": lambda t: [impostor(state(t)), state(t)],
    "a second publisher, last": lambda t: [state(t), impostor(state(t))],
    "a second publisher with poses": lambda t: [
        impostor(state(t)) | {"position": [1, 1]},
        state(t),
    ],
    "one message per arm": lambda t: [one_joint(state(t), 0), one_joint(state(t + 0.001), 1)],
    "the clock steps back": lambda t: [state(t, stamp=1000 + t - 1.5 * (t > 3))],
    "wall time, then simulation time": lambda t: [state(t, stamp=t + 1.7e9 * (t < 2))],
    "a first stamp of zero": lambda t: [state(t, stamp=t)],
    "stamps always zero": lambda t: [state(t, stamp=0)],
    "a stamp that was set once": lambda t: [state(t, stamp=77)],
    "stamps minutes from the receive time": lambda t: [state(t, stamp=t + 204)],
    "stamps from a 40 Hz clock": lambda t: [state(t, stamp=1000 + round(t * 1000) // 25 / 40)],
    "skipped cycles": lambda t: [state(t)] * (hash(t) % 7 > 1),
    "a long gap": lambda t: [state(t)] * (not 2 < t < 2.4),
    "no velocity": lambda t: [state(t, velocity=[])],
    "velocity filled with zeros": lambda t: [state(t, velocity=[0, 0])],
    "NaN before the first reading": lambda t: [state(t) if t > 0.3 else state(t, effort=[NAN] * 2)],
    "a NaN now and then": lambda t: [glitched(t, "position", NAN)],
    "an infinity now and then": lambda t: [glitched(t, "effort", np.inf)],
    "a wild position now and then": lambda t: [glitched(t, "position", 2.5)],
    "a wild velocity now and then": lambda t: [glitched(t, "velocity", 1e3)],
    "a wild effort now and then": lambda t: [glitched(t, "effort", -1e6)],
    "every message twice": lambda t: [state(t), state(t)],
}


def everything(t):
    """Most of the above at once. The clock steps at 5 s and 12 s, and the bag loops at 18 s."""
    if hash(t) % 11 == 0:
        return []
    looped = t % 18
    fields = glitched(looped, "effort", 1e6)
    fields["stamp"] = looped + (1.7e9 if t < 5 else 0) - (0.7 if looped > 12 else 0)
    return [impostor(fields), with_gripper(reordered(t, fields))]
