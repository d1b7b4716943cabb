"""Sixteen bytes in one register, and rows of 64. All of it has a form in plain LLVM, for any processor."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from fewest.compiled.intrinsics import element_address, intrinsic
from fewest.compiled.policy import BOUNDS_CHECKED

LANES = 16
_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_BYTES, _WORDS = ir.VectorType(_BYTE, LANES), ir.VectorType(_WORD, 2)

Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Vector")


register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTES))
_VECTOR = _VectorType()


def _code(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _context, builder, _signature, arguments: build(builder, *arguments)


@intrinsic
def load(_typing: Any, words: Any, _index: Any) -> Any:
    """The two words from `words[index]`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = element_address(context, builder, words, arguments[0], arguments[1], 2)
        return builder.load(builder.bitcast(address, _BYTES.as_pointer()), align=8)

    return _VECTOR(words, types.int64), generate


@intrinsic
def from_word(_typing: Any, _word: Any) -> Any:
    """A word in the low half, and zeros in the high."""

    def build(builder: Any, word: Any) -> Any:
        return builder.bitcast(builder.insert_element(_WORDS(None), word, _WORD(0)), _BYTES)

    return _VECTOR(types.int64), _code(build)


@intrinsic
def word_of(_typing: Any, _vector: Any, _half: Any) -> Any:
    def build(builder: Any, vector: Any, half: Any) -> Any:
        return builder.extract_element(builder.bitcast(vector, _WORDS), half)

    return types.int64(_VECTOR, types.int64), _code(build)


@intrinsic
def shuffle(_typing: Any, _table: Any, _indexes: Any) -> Any:
    """`table[index & 15]` for each byte of `indexes`, which must be below 128."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        triple, _, features = context.codegen().magic_tuple()
        # Bounds checks take the portable form, so that tests run both.
        return build_shuffle(builder, *arguments, *(("", "") if BOUNDS_CHECKED else (triple, features)))

    return _VECTOR(_VECTOR, _VECTOR), generate


def build_shuffle(builder: Any, table: Any, indexes: Any, triple: str, features: str) -> Any:
    """LLVM finds the one instruction in the portable form only while every lane of the result is used."""

    def call(name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(_BYTES, [_BYTES, _BYTES])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    if "+ssse3" in features.split(","):
        return call("llvm.x86.ssse3.pshuf.b.128", table, indexes)
    masked, result = builder.and_(indexes, _BYTES([LANES - 1] * LANES)), _BYTES(None)
    if triple.startswith(("aarch64", "arm64")):
        return call("llvm.aarch64.neon.tbl1.v16i8", table, masked)
    for lane in map(_WORD, range(LANES)):
        picked = builder.extract_element(table, builder.extract_element(masked, lane))
        result = builder.insert_element(result, picked, lane)
    return result


def _spread(builder: Any, number: Any, lanes: int = LANES) -> Any:
    first = builder.insert_element(_BYTES(None), builder.trunc(number, _BYTE), _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


@intrinsic
def add_masked(_typing: Any, _vector: Any, _other: Any, _mask: Any, _modulus: Any) -> Any:
    """`(vector + (other & mask)) % modulus` for each byte. The sum must be under twice the modulus."""

    def build(builder: Any, vector: Any, other: Any, mask: Any, modulus: Any) -> Any:
        total = builder.add(vector, builder.and_(other, _spread(builder, mask)))
        reduced = builder.sub(total, _spread(builder, modulus))
        return builder.select(builder.icmp_unsigned("<", reduced, total), reduced, total)

    return _VECTOR(_VECTOR, _VECTOR, types.int64, types.int64), _code(build)


@intrinsic
def xor_masked(_typing: Any, _vector: Any, _other: Any, _mask: Any) -> Any:
    def build(builder: Any, vector: Any, other: Any, mask: Any) -> Any:
        return builder.xor(vector, builder.and_(other, _spread(builder, mask)))

    return _VECTOR(_VECTOR, _VECTOR, types.int64), _code(build)


@intrinsic
def lanes_with(_typing: Any, _vector: Any, _mask: Any) -> Any:
    """A bit for each byte that shares a bit with `mask`."""

    def build(builder: Any, vector: Any, mask: Any) -> Any:
        hits = builder.icmp_unsigned("!=", builder.and_(vector, _spread(builder, mask)), _BYTES(None))
        return builder.zext(builder.bitcast(hits, ir.IntType(LANES)), _WORD)

    return types.int64(_VECTOR, types.int64), _code(build)


MATCHED = 64


@intrinsic
def matches(_typing: Any, table: Any, _index: Any, _value: Any) -> Any:
    """A bit for each of the `MATCHED` bytes from `table[index]` that equals `value`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = element_address(context, builder, table, arguments[0], arguments[1], MATCHED)
        kind = ir.VectorType(_BYTE, MATCHED)
        loaded = builder.load(builder.bitcast(address, kind.as_pointer()), align=1)
        return builder.bitcast(
            builder.icmp_unsigned("==", loaded, _spread(builder, arguments[2], MATCHED)), _WORD
        )

    return types.int64(table, types.int64, types.int64), generate


_ROW = ir.VectorType(_BYTE, MATCHED)


class _RowType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Row")


register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _ROW))
_SIGNED_ROW = _RowType()


@intrinsic
def load_row(_typing: Any, table: Any, _index: Any) -> Any:
    """The `MATCHED` signed bytes from `table[index]`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = element_address(context, builder, table, arguments[0], arguments[1], MATCHED)
        return builder.load(builder.bitcast(address, _ROW.as_pointer()), align=1)

    return _SIGNED_ROW(table, types.int64), generate


@intrinsic
def add_rows(_typing: Any, _row: Any, _other: Any) -> Any:
    """A sum beyond the range of a signed byte stays at the end of that range."""

    def build(builder: Any, *rows: Any) -> Any:
        kind, name = ir.FunctionType(_ROW, [_ROW, _ROW]), f"llvm.sadd.sat.v{MATCHED}i8"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), rows)

    return _SIGNED_ROW(_SIGNED_ROW, _SIGNED_ROW), _code(build)


@intrinsic
def lanes_above(_typing: Any, _row: Any, _value: Any) -> Any:
    """A bit for each byte that is greater than `value`, which must be a signed byte too."""

    def build(builder: Any, row: Any, value: Any) -> Any:
        return builder.bitcast(builder.icmp_signed(">", row, _spread(builder, value, MATCHED)), _WORD)

    return types.int64(_SIGNED_ROW, types.int64), _code(build)
