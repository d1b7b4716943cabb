"""Single instructions for compiled code. LLVM supplies a fall-back on processors that lack one."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

from fewest.compiled.policy import BOUNDS_CHECKED

COPY_WORDS = 4
"""`copy_chunk` moves this many 64-bit words."""


def intrinsic(definition: Any) -> Any:
    return _intrinsic(definition)


def element_address(context: Any, builder: Any, kind: Any, value: Any, index: Any, span: int = 0) -> Any:
    """The address of an element of a pointer or an array; with checks on, `span` elements must exist."""
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        if BOUNDS_CHECKED and span:
            for end in (index, builder.add(index, index.type(span - 1))):
                cgutils.do_boundscheck(context, builder, end, array.nitems)
        value = array.data
    return builder.gep(value, [index])


@intrinsic
def raw(_typing: Any, array: Any) -> Any:
    """View a flat array as a pointer, which spares the test for a negative index at every access.

    With bounds checks on it stays an array, so that every access is checked.
    """
    if array.layout != "C" or array.ndim != 1:  # A pointer knows no strides.
        return None

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if BOUNDS_CHECKED:
            return arguments[0]
        return context.make_array(array)(context, builder, arguments[0]).data

    return (array if BOUNDS_CHECKED else types.CPointer(array.dtype))(array), generate


@intrinsic
def raw_bytes(_typing: Any, words: Any) -> Any:
    """Likewise, but a byte at a time."""
    checked = types.Array(types.uint8, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(words)(context, builder, arguments[0])
        data = builder.bitcast(array.data, cgutils.voidptr_t)
        if not BOUNDS_CHECKED:
            return data
        view, one = context.make_array(checked)(context, builder), array.nitems.type(1)
        count = builder.mul(array.nitems, array.itemsize)
        context.populate_array(view, data=data, shape=[count], strides=[one], itemsize=one, meminfo=None)
        return view._getvalue()

    return (checked if BOUNDS_CHECKED else types.CPointer(types.uint8))(words), generate


@intrinsic
def popcount(_typing: Any, _word: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@intrinsic
def lowest_bit(_typing: Any, _word: Any) -> Any:
    """The index of the lowest set bit, or 64."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@intrinsic
def gather_bits(_typing: Any, _word: Any, _mask: Any) -> Any:
    """The word's bits where the mask has one, packed together. The mask may have only its low 16 bits."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word, mask = arguments
        # Bounds checks take the portable form, so that tests run both.
        if "+bmi2" in context.codegen().magic_tuple()[2].split(",") and not BOUNDS_CHECKED:
            kind = ir.FunctionType(word.type, [word.type] * 2)
            return builder.call(
                cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pext.64"), arguments
            )
        packed, one = word.type(0), word.type(1)
        for bit in map(word.type, reversed(range(16))):
            taken = builder.and_(builder.lshr(mask, bit), one)
            packed = builder.or_(builder.shl(packed, taken), builder.and_(builder.lshr(word, bit), taken))
        return packed

    return types.int64(types.int64, types.int64), generate


@intrinsic
def rotate_right(_typing: Any, _word: Any, _bits: Any) -> Any:
    """The number of bits counts modulo 64."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word, bits = arguments
        kind = ir.FunctionType(word.type, [word.type] * 3)
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.fshr.i64"), [word, word, bits]
        )

    return types.int64(types.int64, types.int64), generate


@intrinsic
def high_product(_typing: Any, _first: Any, _second: Any) -> Any:
    """The upper 64 bits of the product of two words, both taken as unsigned."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(each, wide) for each in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.int64(types.int64, types.int64), generate


@intrinsic
def atomic_or(_typing: Any, words: Any, _index: Any, _bits: Any) -> Any:
    """`words[index] |= bits`, without losing bits that another thread sets at the same time."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = element_address(context, builder, words, arguments[0], arguments[1], 1)
        builder.atomic_rmw("or", address, arguments[2], "monotonic")

    return types.void(words, types.int64, types.int64), generate


@intrinsic
def prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    """Start loading `array[index]` into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = builder.bitcast(element_address(context, builder, array, *arguments), cgutils.voidptr_t)
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # The second level of cache can await about twice as many lines at once as the first.
        for_reading, into_second_level, as_data = flag(0), flag(2), flag(1)
        builder.call(function, [address, for_reading, into_second_level, as_data])

    return types.void(array, types.int64), generate


@intrinsic
def copy_chunk(_typing: Any, source: Any, _start: Any, target: Any, _at: Any) -> Any:
    """Copy `COPY_WORDS` words from `source[start]` to `target[at]` as one vector."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.IntType(64), COPY_WORDS).as_pointer()
        read = element_address(context, builder, source, arguments[0], arguments[1], COPY_WORDS)
        write = element_address(context, builder, target, arguments[2], arguments[3], COPY_WORDS)
        chunk = builder.load(builder.bitcast(read, vector), align=8)
        builder.store(chunk, builder.bitcast(write, vector), align=8)

    return types.void(source, types.int64, target, types.int64), generate
