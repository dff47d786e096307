// Raises each number to a power of its own, modulo a number that all share.
kernel void power_modulo(global const uint2 *pairs, global uint *powers, uint modulus) {
    uint2 pair = pairs[get_global_id(0)];
    uint base = pair.x % modulus, power = 1;
    for (uint exponent = pair.y; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = power * base % modulus;
        base = base * base % modulus;
    }
    powers[get_global_id(0)] = power;
}
