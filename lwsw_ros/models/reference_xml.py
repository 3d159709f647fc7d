"""The reference LWPR library's .xml format, converted to and from its .bin."""

import io
import math
import re
import struct
import warnings
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from lwsw_ros.models.parameters import declared

NAME_AT = 24
"""Where a .bin's name starts, after its length."""
_START = struct.Struct("<4s5i")
_KERNELS = ["Gaussian", "BiSquare"]
_MOST_DIMENSIONS = 256

# Items in the order of both formats, each with its shape in inputs (N), outputs (O) and
# projections (R); "i" is an integer.
_MODEL_ITEMS = """n_data:i mean_x:N var_x:N diag_only:i update_D:i meta:i meta_rate: penalty:
    init_alpha:NN norm_in:N norm_out:O init_D:NN init_M:NN w_gen: w_prune: init_lambda:
    final_lambda: tau_lambda: init_S2: add_threshold:"""
_FIELD_ITEMS = """D:NN M:NN alpha:NN beta0: beta:R c:N SXresYres:NR SSs2:R SSYres:R SSXres:NR U:NR
    P:NR H:R r:R h:NN b:NN sum_w:R sum_e_cv2:R sum_e2: SSp: n_data:R trustworthy:i lambda:R
    mean_x:N var_x:N w: s:R"""
_OUTPUT_ITEMS = "n_pruned:i"
# Any other item of a field may be missing, and is then 0.
_OPTIONAL_IN_FIELD = "alpha SXresYres SSYres SSXres H r h b sum_e2 SSp var_x w s"


def _items(table: str, sizes: dict[str, int]) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    """Each item's name, NumPy type and shape."""
    for item in table.split():
        name, axes = item.split(":")
        yield (name, "<i4", ()) if axes == "i" else (name, "<f8", tuple(sizes[a] for a in axes))


def _items_to_xml(source: BinaryIO, table: str, sizes: dict[str, int], indent: str) -> str:
    text = ""
    for name, dtype, shape in _items(table, sizes):
        values = np.frombuffer(source.read(math.prod(shape) * int(dtype[-1])), dtype)
        rows = values.reshape(-1, shape[0] if shape else 1).T.tolist()
        lines = "".join(f"\n{indent}\t{' '.join(map(repr, row))}" for row in rows) + f"\n{indent}"
        if len(shape) == 2:
            tag, size = "matrix", f" rows='{shape[0]}' columns='{shape[1]}'"
        elif shape:
            tag, size = "vector", f" length='{shape[0]}'"
        else:
            tag, size, lines = "integer" if dtype == "<i4" else "scalar", "", f" {rows[0][0]!r} "
        text += f"{indent}<{tag} name='{name}'{size}>{lines}</{tag}>\n"
    return text


def binary_to_xml(binary: bytes) -> bytes:
    """Unlike the reference's own, this XML keeps every digit."""
    source = io.BytesIO(binary)
    _, _, n_in, n_out, kernel, length = _START.unpack(source.read(_START.size))
    name = source.read(length).decode()
    if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", name):
        raise ValueError("XML cannot hold the control characters in the model's name")
    escaped = re.sub("[^ -~]|[&<>'\"]", lambda found: f"&#{ord(found[0])};", name)
    named = f"name='{escaped}' " if name else ""
    sizes = {"N": n_in, "O": n_out}
    parts = [
        "<?xml version='1.0' encoding='US-ASCII' ?>\n",
        f"<LWPR {named}nIn='{n_in}' nOut='{n_out}' kernel='{_KERNELS[kernel]}'>\n",
        _items_to_xml(source, _MODEL_ITEMS, sizes, "\t"),
    ]
    for _ in range(n_out):
        _, output, fields = struct.unpack("<4s2i", source.read(12))
        parts.append(f"\t<SubModel out_dim='{output}' numRFS='{fields}'>\n")
        parts.append(_items_to_xml(source, _OUTPUT_ITEMS, sizes, "\t\t"))
        for _ in range(fields):
            _, sizes["R"] = struct.unpack("<4si", source.read(8))
            items = _items_to_xml(source, _FIELD_ITEMS, sizes, "\t\t\t")
            parts.append(
                f"\t\t<ReceptiveField nReg='{sizes['R']}'>\n{items}\t\t</ReceptiveField>\n"
            )
        parts.append("\t</SubModel>\n")
    return "".join([*parts, "</LWPR>\n"]).encode("ascii")


def _whole(element: Element, attribute: str, lowest: int, highest: int) -> int:
    text = element.get(attribute, "").strip()
    if not (text.isdecimal() and lowest <= int(text) <= highest):
        raise ValueError(f"{attribute} is {text[:20]!r}, but must be from {lowest} to {highest}")
    return int(text)


def _numbers(element: Element, dtype: str, shape: tuple[int, ...]) -> ArrayLike:
    name = element.get("name")
    try:
        values = np.array((element.text or "").split(), dtype=np.float64)
    except ValueError as error:
        raise ValueError(f"{name}: {str(error)[:100]}") from None
    stated = [element.get(key) for key in ("length", "rows", "columns") if key in element.attrib]
    if values.size != math.prod(shape) or stated != [str(size) for size in shape]:
        raise ValueError(f"{name} has {values.size} numbers in shape {stated}, but needs {shape}")
    if dtype == "<i4" and not (-(2**31) <= values[0] < 2**31 and values[0] % 1 == 0):
        raise ValueError(f"{name} is {values[0]}, but must be a whole number")
    return values.reshape(shape)


def _items_to_binary(
    parent: Element, table: str, sizes: dict[str, int], defaults: dict[str, ArrayLike]
) -> bytes:
    """Items are matched by name, in any order."""
    given = {e.get("name"): e for e in parent if e.tag not in ("SubModel", "ReceptiveField")}
    parts = []
    for name, dtype, shape in _items(table, sizes):
        if name in given:
            values = _numbers(given.pop(name), dtype, shape)
        elif name in defaults:
            values = np.broadcast_to(defaults[name], shape)
        else:
            raise ValueError(f"a {parent.tag} has no {name}")
        parts.append(np.asarray(values).astype(dtype).tobytes(order="F"))
    for unknown in given:
        warnings.warn(f"ignoring the unknown item {unknown!r} of a {parent.tag}", stacklevel=2)
    return b"".join(parts)


def _model_defaults(n_in: int) -> dict[str, ArrayLike]:
    defaults = {parameter.name: parameter.default for parameter in declared("lwpr")}
    defaults |= {"n_data": 0, "mean_x": 0, "var_x": 0, "norm_in": 1, "norm_out": 1}
    return defaults | {"init_D": 25 * np.eye(n_in), "init_M": 5 * np.eye(n_in)}


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("a model's XML has no DOCTYPE")


def xml_to_binary(source: BinaryIO) -> bytes:
    """Raises ValueError."""
    try:
        root = ElementTree.parse(source, ElementTree.XMLParser(target=_Builder())).getroot()
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"not well-formed XML: {error}") from None
    if root.tag != "LWPR":
        raise ValueError("the XML holds no LWPR model")
    n_in, n_out = (_whole(root, key, 1, _MOST_DIMENSIONS) for key in ("nIn", "nOut"))
    kernels = [kernel.lower() for kernel in _KERNELS]
    kernel = root.get("kernel", "Gaussian").lower()
    if kernel not in kernels:
        raise ValueError(f"kernel is {kernel[:20]!r}, but must be one of {_KERNELS}")
    name = root.get("name", "").encode()
    sizes = {"N": n_in, "O": n_out}
    parts = [
        _START.pack(b"LWPR", -1, n_in, n_out, kernels.index(kernel), len(name)) + name,
        _items_to_binary(root, _MODEL_ITEMS, sizes, _model_defaults(n_in)),
    ]
    outputs = [(_whole(e, "out_dim", 0, n_out - 1), e) for e in root.findall("SubModel")]
    outputs.sort(key=lambda numbered: numbered[0])
    if [output for output, _ in outputs] != list(range(n_out)):
        raise ValueError(f"the XML needs one SubModel for each of its {n_out} outputs")
    zeros: dict[str, ArrayLike] = dict.fromkeys(_OPTIONAL_IN_FIELD.split(), 0)
    for output, element in outputs:
        fields = element.findall("ReceptiveField")
        parts.append(struct.pack("<4s2i", b"SUBM", output, len(fields)))
        parts.append(_items_to_binary(element, _OUTPUT_ITEMS, sizes, {"n_pruned": 0}))
        for field in fields:
            sizes["R"] = _whole(field, "nReg", 1, n_in)
            parts.append(struct.pack("<4si", b"[RF]", sizes["R"]))
            parts.append(_items_to_binary(field, _FIELD_ITEMS, sizes, zeros))
    return b"".join([*parts, b"RPWL"])
