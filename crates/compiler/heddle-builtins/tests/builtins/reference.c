// Reads pairs of doubles, and for each runs EACH, which puts out exact results.
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>

typedef long double real;

static real sine_pi(real x) {
  real r = remainderl(x, 2);
  if (fabsl(r) > 0.5) r = copysignl(1, r) - r;
  return r == 0 ? copysignl(0, x) : sinl(M_PIl * r);
}

static real cosine_pi(real x) { return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2)))); }

static real power_of_positive(real x, real y) {
  return isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static real root(real x, int n) {
  real size = powl(fabsl(x), 1.0L / n);
  return n % 2 ? copysignl(size, x) : n == 0 || x < 0 ? NAN : size;
}

static real scaled_erfc(real x) {
  real w = 1 / (2 * x * x);
  if (x > 100) return (1 - w * (1 - 3 * w * (1 - 5 * w * (1 - 7 * w)))) / x / sqrtl(M_PIl);
  return x < -100 ? INFINITY : expl(x * x) * (1 + fmal(x, x, -x * x)) * erfcl(x);
}

// Newton's method, for |y| <= 1/2.
static real solve_erf(real y) {
  real x = y;
  for (int i = 0; i < 6; i++) x -= (erfl(x) - y) * expl(x * x) * sqrtl(M_PIl) / 2;
  return copysignl(x, y);
}

static real inverse_erfc(real y) {
  if (fabsl(1 - y) <= 0.5) return solve_erf(1 - y);
  if (y > 1) return -inverse_erfc(2 - y);
  real x = sqrtl(-logl(y));
  for (int i = 0; i < 8 && y > 0; i++) x += logl(erfcl(x) / y) * scaled_erfc(x) * sqrtl(M_PIl) / 2;
  return x;
}

static real inverse_erf(real y) {
  return fabsl(y) <= 0.5 ? solve_erf(y) : copysignl(inverse_erfc(1 - fabsl(y)), y);
}

static real bessel_i(int order, real x) {
  if (fabsl(x) > 1000) return order == 1 ? x * INFINITY : INFINITY;
  real term = order == 1 ? x / 2 : x * 0 + 1, sum = term;
  for (int k = 1; fabsl(term) > 1e-21 * fabsl(sum); k++) sum += term *= x * x / 4 / k / (k + order);
  return sum;
}

static void put(real exact) {
  double parts[] = {exact, exact - (double)exact};
  fwrite(parts, sizeof parts, 1, stdout);
}

int main(void) {
  for (double pair[2]; fread(pair, sizeof pair, 1, stdin) == 1;) {
    real x = pair[0], y = pair[1];
    EACH
  }
}
