"""Packs Joe and Kuo's file new-joe-kuo-6.21201, from standard input, as joe-kuo.bin.

Each dimension from the 2nd to the 20,000th has these fields, lowest bit first: its polynomial's
degree s in 5 bits, the s - 1 inner coefficients, and for k from 1 to s the upper k - 1 bits of the
odd number m_k.
"""

import sys

fields = []
for line in sys.stdin.readlines()[1:20000]:
    _, degree, inner, *initial = map(int, line.split())
    fields += [(degree, 5), (inner, degree - 1)]
    fields += [(number >> 1, index) for index, number in enumerate(initial)]
bits = "".join(f"{value:0{width}b}" for value, width in reversed(fields) if width)
sys.stdout.buffer.write(int(bits, 2).to_bytes((len(bits) + 7) // 8, "little"))
