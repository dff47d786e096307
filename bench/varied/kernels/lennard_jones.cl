// The energy of each atom from a list of its neighbours: doubles, gathers and a cut-off.
kernel void lennard_jones(global const double4 *atoms, global const int *neighbours,
                          global double *energy, int count, double cutoff) {
    int i = get_global_id(0), n = get_global_size(0);
    double3 here = atoms[i].xyz;
    double sum = 0;
    for (int k = 0; k < count; k++) {
        double3 d = atoms[neighbours[k * n + i]].xyz - here;
        double r2 = dot(d, d) + 0.5;
        if (r2 < cutoff) {
            double r6 = 1 / (r2 * r2 * r2);
            sum += r6 * (r6 - 1);
        }
    }
    energy[i] = 4 * sum;
}
