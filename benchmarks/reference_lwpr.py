"""The reference LWPR library, as a shared library that the user supplies."""

import ctypes
import os
import subprocess
import tempfile
from ctypes import c_double, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import numpy as np
from harness import Unavailable

# Its model is an opaque struct of a few hundred bytes.
_MODEL_BYTES = 4096


@cache
def _libraries():
    path = os.environ.get("LWSW_REFERENCE_LWPR")
    if not path:
        raise Unavailable("needs LWSW_REFERENCE_LWPR, the path of the reference's shared library")
    with tempfile.TemporaryDirectory() as folder:
        source, loops = Path(__file__).with_name("reference_loops.c"), f"{folder}/loops.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", loops], check=True)
        return ctypes.CDLL(path), ctypes.CDLL(loops)


def _address(array):
    assert array.flags.c_contiguous and array.dtype == np.float64
    return c_void_p(array.ctypes.data)


class Reference:
    """The reference's copy of one of our models. Each method returns the last row's result."""

    def __init__(self, model):
        self._library, self._loops = _libraries()
        self._n_in, self._n_out, self._cutoff = model.n_in, model.n_out, model.cutoff
        self._model = ctypes.create_string_buffer(_MODEL_BYTES)
        self._results = np.zeros((3, model.n_out * model.n_in**2))
        with tempfile.NamedTemporaryFile(suffix=".bin") as file:
            model.save(file.name)
            if not self._library.lwpr_read_binary(self._model, os.fsencode(file.name)):
                raise RuntimeError("the reference refused the model")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._library.lwpr_free_model(self._model)

    def _query(self, function, X, results):
        shape = map(c_size_t, X.shape)
        places = [_address(self._results[k]) if k < results else None for k in range(3)]
        cutoff = c_double(self._cutoff)
        self._loops.query_rows(function, self._model, _address(X), *shape, cutoff, *places)
        return self._results[0, : self._n_out].copy()

    def predict(self, X, return_std=False):
        return self._query(self._library.lwpr_predict, X, 2 if return_std else 1)

    def jacobian(self, X):
        return self._query(self._library.lwpr_predict_J, X, 2)

    def hessian(self, X):
        return self._query(self._library.lwpr_predict_JH, X, 3)

    def update(self, X, Y):
        sizes = map(c_size_t, (len(X), self._n_in, self._n_out))
        update, fit = self._library.lwpr_update, self._results[0]
        self._loops.update_rows(
            update, self._model, _address(X), _address(Y), *sizes, _address(fit)
        )
        return fit[: self._n_out].copy()
