// The products of full waveform inversion as published codes compute them: plain loops over a stored matrix.
#include <algorithm>
#include <complex>

using Complex = std::complex<double>;

/// data = kappa chi, then cost = Re(data' kappa).
extern "C" void products(const Complex* __restrict kappa, long entries, long cells, const double* __restrict chi,
                         Complex* __restrict data, double* __restrict cost) {
  for (long m = 0; m < entries; ++m) {
    Complex sum = 0;
    for (long n = 0; n < cells; ++n) sum += kappa[m * cells + n] * chi[n];
    data[m] = sum;
  }
  std::fill_n(cost, cells, 0);
  for (long m = 0; m < entries; ++m)
    for (long n = 0; n < cells; ++n)
      cost[n] += data[m].real() * kappa[m * cells + n].real() + data[m].imag() * kappa[m * cells + n].imag();
}
