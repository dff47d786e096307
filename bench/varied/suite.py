"""Inputs, launch shape and reference result for each file in kernels/, by its name."""

import zlib

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workload import Argument, Launch, Out, f32, floats, i32, ints

u8, u16, u32, u64 = np.uint8, np.uint16, np.uint32, np.uint64


def heat_3d() -> Launch:
    n = 128
    before = floats(n, n, n)
    around = sum(np.roll(before, step, axis) for axis in range(3) for step in (-1, 1))
    after, inner = before.copy(), (slice(1, -1),) * 3
    after[inner] += 0.1 * (around - 6 * before)[inner]
    return Launch((n, n, n), (8, 4, 4), [before, Out(after, 1e-6), i32(n)])


def dct_blocks() -> Launch:
    n = 1024
    image, k = floats(n, n), np.arange(8)
    basis = np.cos(np.pi * np.outer(2 * k + 1, k) / 16).astype(f32) / 2
    blocks = image.reshape(n // 8, 8, n // 8, 8)
    out = np.einsum("aybx,yv,xu->avbu", blocks, basis, basis, optimize=True).reshape(n, n)
    return Launch((n, n), (8, 8), [image, basis, Out(out, 1e-5), u32(n)])


def life_torus() -> Launch:
    width, height = 1250, 840
    cells = ints(height, width, high=2, dtype=u8)
    alive = sliding_window_view(np.pad(cells, 1, "wrap"), (3, 3)).sum((2, 3))
    after = ((alive == 3) | (alive == 4) & (cells == 1)).astype(u8)
    return Launch((width, height), (25, 7), [cells, Out(after), i32(width), i32(height)])


def pi_xorshift() -> Launch:
    n, throws = 1 << 15, 256
    state = np.arange(1, n + 1, dtype=u64) * u64(0x9E3779B97F4A7C15)
    hits = np.zeros(n, u32)
    for _ in range(throws):
        state ^= state << u64(13)
        state ^= state >> u64(7)
        state ^= state << u64(17)
        x, y = state >> u64(33), state & u64(0x7FFFFFFF)
        hits += x * x + y * y < u64(1 << 62)
    return Launch((n,), (64,), [Out(hits), i32(throws)])


def lower_bound() -> Launch:
    ordered, keys = np.sort(ints(50_000, high=1 << 30)), ints(1 << 18, high=1 << 30, seed=1)
    places = np.searchsorted(ordered, keys).astype(i32)
    return Launch((len(keys),), (128,), [ordered, keys, Out(places), i32(len(ordered))])


def particles_bounce() -> Launch:
    n, dt, steps = 1 << 18, f32(0.02), 24
    before = floats(n, 6)
    x, y, vx, vy, drag, spin = before.T.copy()
    for _ in range(steps):
        vx -= drag * vx * dt
        vy -= (f32(9.8) + drag * vy) * dt
        x, y = x + vx * dt, y + vy * dt
        spin = np.where(y < 0, -spin, spin)
        y, vy = abs(y), np.where(y < 0, f32(-0.8) * vy, vy)
    after = np.stack([x, y, vx, vy, drag, spin], 1)
    return Launch((n,), (128,), [before, Out(after, 1e-5, 1e-4), dt, i32(steps)])


def lennard_jones() -> Launch:
    n, count, cutoff = 1 << 14, 64, 9.0
    atoms = floats(n, 4, high=4).astype(float)
    neighbours = (np.arange(n, dtype=i32) + ints(count, n, high=512) + 1) % n
    r2 = ((atoms[neighbours, :3] - atoms[:, :3]) ** 2).sum(2) + 0.5
    energy = 4 * np.where(r2 < cutoff, r2**-6 - r2**-3, 0).sum(0)
    args: list[Argument] = [atoms, neighbours, Out(energy, 1e-12), i32(count), np.float64(cutoff)]
    return Launch((n,), (64,), args)


def find_word() -> Launch:
    size = 4_000_000
    text = np.frombuffer(b"acgt", u8)[ints(size, high=4)]
    word = np.frombuffer(b"gattaca", u8).copy()
    count = np.array([(sliding_window_view(text, len(word)) == word).all(1).sum()], i32)
    return Launch((size,), (250,), [text, word, Out(count), i32(size), i32(len(word))])


def crc_records() -> Launch:
    n, words = 96 * 256, 32
    records = ints(n, words, high=2**32, dtype=u32)
    sums = np.array([zlib.crc32(record.tobytes()) for record in records], u32)
    return Launch((n,), (96,), [records, Out(sums), i32(words)])


def median_filter() -> Launch:
    n = 1024
    padded = ints(n + 2, n + 2, high=1 << 16, dtype=u16)
    medians = np.sort(sliding_window_view(padded, (3, 3)).reshape(n, n, 9))[..., 4].copy()
    return Launch((n, n), (32, 4), [padded, Out(medians), i32(n)])


def collatz_steps() -> Launch:
    n = 1 << 16
    numbers, steps = np.arange(1, n + 1), np.zeros(n, u16)
    while (going := numbers != 1).any():
        steps += going
        numbers = np.where(going, np.where(numbers % 2, 3 * numbers + 1, numbers // 2), 1)
    return Launch((n,), (256,), [Out(steps)])


def ray_spheres() -> Launch:
    n, count = 512, 48
    spheres = floats(count, 4) * np.array([6, 6, 4, 0.5], f32) + np.array([-3, -3, 6, 0.2], f32)
    y, x = np.mgrid[:n, :n] / n - 0.5
    rays = np.stack([x, y, np.ones_like(x)], 2)
    rays /= np.linalg.norm(rays, axis=2, keepdims=True)
    nearest, shade = np.full((n, n), np.inf), np.zeros((n, n), f32)
    for sphere in spheres.astype(float):
        centre, radius = sphere[:3], sphere[3]
        along = rays @ centre
        slack = along**2 - centre @ centre + radius**2
        depth = np.sqrt(np.maximum(slack, 0))
        hit = (slack >= 0) & (along - depth < nearest)
        nearest[hit], shade[hit] = (along - depth)[hit], np.maximum(0.1, depth / radius)[hit]
    return Launch((n, n), (8, 8), [spheres, Out(shade, 2e-3, 1e-3), i32(count)])


def rotate_bilinear() -> Launch:
    n, angle = 1000, f32(0.4)
    image = floats(n, n)
    y, x = np.mgrid[:n, :n] - n // 2
    c, s = np.cos(float(angle)), np.sin(float(angle))
    u, v = (np.clip(place + n // 2, 0, n - 2) for place in (c * x + s * y, c * y - s * x))
    left, top = u.astype(int), v.astype(int)
    upper, lower = (
        image[row, left] * (left + 1 - u) + image[row, left + 1] * (u - left)
        for row in (top, top + 1)
    )
    turned = (upper * (top + 1 - v) + lower * (v - top)).astype(f32)
    return Launch((n, n), None, [image, Out(turned, 1e-3), i32(n), angle])


def power_modulo() -> Launch:
    n, modulus = 1 << 16, 65521
    pairs = ints(n, 2, high=1 << 20, dtype=u32)
    powers = np.array([pow(base, exponent, modulus) for base, exponent in pairs.tolist()], u32)
    return Launch((n,), (256,), [pairs, Out(powers), u32(modulus)])
