"""Derives the math library's polynomials and prints `library/math/polynomials.h`.

Needs mpmath. Each polynomial minimizes the largest weighted error on its interval. Coefficients
are rounded from the lowest up, and the rest are fitted again to make up for each rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

Real = Any
Function = Callable[[Real], Real]

mp.prec = 400
SAMPLES = 120
ROUNDS = 12


@dataclass
class Fit:
    """`target(x)` is approximated; an error in it costs `weight(x)` times as much in the result."""

    name: str
    formula: str
    interval: tuple[float, float]
    float_terms: int
    double_terms: int
    target: Function
    weight: Function


def minimax(xs: list[Real], ys: list[Real], weights: list[Real], terms: int) -> list[Real]:
    """Lawson's method: least squares, stressing the points that erred most. Lowest term first."""
    stress = [weight**2 for weight in weights]
    for _ in range(ROUNDS):
        moments, sums, scaled = [], [], stress
        for _ in range(2 * terms - 1):
            moments.append(mp.fsum(scaled))
            sums.append(mp.fdot(scaled, ys))
            scaled = [s * x for s, x in zip(scaled, xs)]
        rows = [[moment / moments[0] for moment in moments[i : i + terms]] for i in range(terms)]
        coefficients = list(mp.lu_solve(rows, [total / moments[0] for total in sums[:terms]]))
        errors = [abs((value(coefficients, x) - y) * w) for x, y, w in zip(xs, ys, weights)]
        stress = [s * error for s, error in zip(stress, errors)]
    return coefficients


def value(coefficients: list[Real], x: Real) -> Real:
    total = mp.zero
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def derive(fit: Fit, terms: int, bits: int) -> tuple[list[Real], Real]:
    """The rounded coefficients and their largest weighted error."""
    low, high = fit.interval
    angles = [mp.pi * (i + 0.5) / SAMPLES for i in range(SAMPLES)]
    xs = [low + (high - low) * (1 - mp.cos(angle)) / 2 for angle in angles]
    ys = [fit.target(x) for x in xs]
    weights = [fit.weight(x) for x in xs]
    rounded = []
    for remaining in range(terms, 0, -1):
        lowest = minimax(xs, ys, weights, remaining)[0]
        with mp.workprec(bits):
            rounded.append(+lowest)
        ys = [(y - rounded[-1]) / x for x, y in zip(xs, ys)]
        weights = [weight * x for x, weight in zip(xs, weights)]
    return rounded, max(abs(y * weight) for y, weight in zip(ys, weights))


def odd(name: str, limit: float, terms: tuple[int, int], f: Function) -> Fit:
    """`f(r) = r + r^3 p(r^2)` for `|r| <= limit`."""
    return Fit(
        name,
        f"({name}(r) - r) / r^3 at x = r^2",
        (0, limit * limit),
        *terms,
        lambda z: (f(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / f(mp.sqrt(z)),
    )


def power(name: str, base: int, limit: float, terms: tuple[int, int]) -> Fit:
    """`base^x = 1 + x p(x)` for `|x| <= limit`."""
    return Fit(
        name,
        f"({base}^x - 1) / x",
        (-limit, limit),
        *terms,
        lambda x: (base**x - 1) / x,
        lambda x: x / base**x,
    )


def scaled_erfc(q: Real) -> Real:
    a = 3 * (1 + q) / (1 - q)
    return (a + 0.5) * mp.exp(a * a) * mp.erfc(a)


FITS = [
    Fit(
        "exp",
        "(e^x - 1 - x) / x^2",
        (-0.3467, 0.3467),
        *(5, 10),
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / mp.expm1(x),
    ),
    power("exp2", 2, 0.5, (6, 11)),
    power("exp10", 10, 0.1506, (6, 11)),
    power("short_exp2", 2, 0.5, (5, 7)),
    Fit(
        "log",
        "(log(1 + x) - x) / x^2",
        (-0.2929, 0.4143),
        *(8, 0),
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x**2 / mp.log1p(x),
    ),
    odd("atanh", 0.1716, (0, 7), mp.atanh),
    Fit(
        "log2",
        "log2((1 + s) / (1 - s)) / s at x = s^2",
        (0, 0.02944),
        *(0, 5),
        lambda z: 2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) / mp.ln2,
        lambda z: mp.ln2 / 2,
    ),
    Fit(
        "atanh_tail",
        "(atanh(r) - r - r^3 / 3) / r^5 at x = r^2",
        (0, 0.02944),
        *(0, 7),
        lambda z: (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
        lambda z: z**2,
    ),
    odd("sin", 0.8, (3, 6), mp.sin),
    Fit(
        "cos",
        "(cos(r) - 1) / r^2 at x = r^2",
        (0, 0.64),
        *(4, 7),
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        lambda z: z / mp.cos(mp.sqrt(z)),
    ),
    odd("asin", 0.5, (5, 12), mp.asin),
    odd("atan", 1, (8, 20), mp.atan),
    odd("sinh", 1, (3, 7), mp.sinh),
    Fit(
        "erf",
        "erf(r) / r - 1 at x = r^2",
        (0, 1),
        *(7, 12),
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
    ),
    Fit(
        "log2_erfc",
        "log2(erfc(1 + x))",
        (0, 3),
        *(7, 0),
        lambda x: mp.log(mp.erfc(1 + x), 2),
        lambda x: mp.erfc(1 + x) * mp.ln2,
    ),
    Fit(
        "erfcx",
        "(a + 1/2) e^(a^2) erfc(a) at x = (a - 3) / (a + 3)",
        (-1, 1),
        *(11, 25),
        scaled_erfc,
        lambda q: 1 / scaled_erfc(q),
    ),
]


def literal(coefficient: Real, kind: str) -> str:
    return f"{float(coefficient):.8e}f" if kind == "float" else f"{float(coefficient):.16e}"


def main() -> None:
    print("// Written by tools/fit_polynomials.py. An error is relative to the caller's result.")
    print("#pragma once\n")
    print('#include "../numbers.h"\n')
    print("namespace fit {")
    for fit in FITS:
        for kind, terms, bits in [("float", fit.float_terms, 24), ("double", fit.double_terms, 53)]:
            if terms == 0:
                continue
            coefficients, error = derive(fit, terms, bits)
            low, high = fit.interval
            print(f"\n// {fit.formula} on [{low:.4g}, {high:.4g}]; error {float(error):.1e}.")
            print(f"inline {kind} {fit.name}({kind} x) {{\n  return polynomial(x,")
            literals = [literal(coefficient, kind) for coefficient in coefficients]
            lines = [", ".join(literals[i : i + 3]) for i in range(0, terms, 3)]
            print("      " + ",\n      ".join(lines) + ");\n}")
    print("\n} // namespace fit")


if __name__ == "__main__":
    main()
