// Moves an array of structs through some steps of falling and bouncing.
typedef struct {
    float x, y, vx, vy, drag, spin;
} Particle;

kernel void particles_bounce(global const Particle *before, global Particle *after, float dt,
                             int steps) {
    Particle p = before[get_global_id(0)];
    for (int step = 0; step < steps; step++) {
        p.vx -= p.drag * p.vx * dt;
        p.vy -= (9.8f + p.drag * p.vy) * dt;
        p.x += p.vx * dt;
        p.y += p.vy * dt;
        if (p.y < 0) {
            p.y = -p.y;
            p.vy *= -0.8f;
            p.spin = -p.spin;
        }
    }
    after[get_global_id(0)] = p;
}
