"""Prints heddle-cuda/include/heddle/random/jumps.h.

A linear generator that is n steps ahead is a sum of its next few states. The weights are the
coefficients of x^n modulo the generator's characteristic polynomial (Haramoto and others, 2008).
"""

from collections.abc import Iterable

WORD = 2**32 - 1


def xorshift_bits(count: int) -> list[int]:
    """The lowest bit of each output of XORWOW's linear part."""
    state, bits = [1, 2, 3, 4, 5], []
    for _ in range(count):
        oldest, newest = state[0] ^ state[0] >> 2, state[4]
        state = [*state[1:], (newest ^ newest << 4 ^ oldest ^ oldest << 1) & WORD]
        bits.append(state[4] & 1)
    return bits


def characteristic_polynomial(bits: list[int]) -> int:
    """Berlekamp and Massey's algorithm over GF(2)."""
    current, previous, degree, recent = 1, 1, 0, 0
    for index, bit in enumerate(bits):
        recent = recent << 1 | bit
        previous <<= 1
        if (current & recent).bit_count() % 2:
            mended = current ^ previous
            if 2 * degree <= index:
                previous, degree = current, index + 1 - degree
            current = mended
    return int(f"{current:0{degree + 1}b}"[::-1], 2)


XORSHIFT = characteristic_polynomial(xorshift_bits(320))


def xorshift_product(a: int, b: int) -> int:
    product = 0
    for bit in reversed(range(160)):
        product <<= 1
        product ^= (XORSHIFT if product >> 160 else 0) ^ (a if b >> bit & 1 else 0)
    return product


def xorshift_jump(steps: int) -> list[int]:
    power = 1
    for bit in f"{steps:b}":
        power = xorshift_product(xorshift_product(power, power), 2 if bit == "1" else 1)
    return [power >> 32 * word & WORD for word in range(5)]


def mrg_jump(doublings: int, modulus: int, cube: list[int]) -> list[int]:
    """`cube` is x^3 in terms of 1, x and x^2."""
    power = [0, 1, 0]
    for _ in range(doublings):
        square = [sum(power[i] * power[k - i] for i in range(3) if 0 <= k - i < 3) for k in range(5)]
        for high in 4, 3:
            for low, weight in enumerate(cube):
                square[high - 3 + low] += square[high] * weight
        power = [coefficient % modulus for coefficient in square[:3]]
    return power


def print_table(comment: str, name: str, rows: Iterable[list[int]]) -> None:
    print(f"\n/* {comment} */\n__HEDDLE_BOTH const unsigned *{name}(int __row) {{")
    table = list(rows)
    print(f"  static const unsigned __rows[][{len(table[0])}] = {{")
    for row in table:
        print("    {" + ", ".join(f"0x{word:08x}" for word in row) + "},")
    print("  };\n  return __rows[__row];\n}")


def main() -> None:
    print("/* Made by heddle-rand/tables/make_jumps.py, which explains it. */")
    print('#pragma once\n\n#include "../qualifiers.h"')
    units = [start << 4 * place for start in (1, 2**67) for place in range(16)]
    print_table(
        "Row 15 p + d - 1 skips d 16^p numbers. From row 240 on, it skips subsequences.",
        "__heddle_xorwow_jump",
        (xorshift_jump(digit * unit) for unit in units for digit in range(1, 16)),
    )
    first, second = (WORD - 208, [-810728, 1403580, 0]), (WORD - 22852, [-1370589, 0, 527612])
    print_table(
        "Row r skips 2^r numbers. It has three weights for each component.",
        "__heddle_mrg_jump",
        (mrg_jump(row, *first) + mrg_jump(row, *second) for row in range(127 + 64)),
    )


if __name__ == "__main__":
    main()
