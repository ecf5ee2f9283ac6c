// The feedback workloads as the plain loops that one would write for them.

void recursion(const float* x, float* y, long rows, long cols) {
  for (long row = 0; row < rows; ++row) {
    const float* above = row > 0 ? y + (row - 1) * cols : 0;
    float west = 0, northwest = 0;
    for (long col = 0; col < cols; ++col) {
      const float north = above ? above[col] : 0;
      west = x[row * cols + col] + 0.4f * west + 0.3f * north + -0.1f * northwest;
      y[row * cols + col] = west;
      northwest = north;
    }
  }
}

void echo(const float* x, float* y, long rows, long cols) {
  float last = 0;
  for (long n = 0; n < rows * cols; ++n) y[n] = last = x[n] + 0.6f * last;
}

void lms(const float* x, float* y, long rows, long cols) {
  float w0 = 0, w1 = 0, w2 = 0, w3 = 0, x0 = 0, x1 = 0, x2 = 0, x3 = 0;
  for (long n = 0; n < rows * cols; ++n) {
    x3 = x2, x2 = x1, x1 = x0, x0 = x[n];
    const float error = 0.5f * x0 - 0.3f * x1 + 0.2f * x2 - (w0 * x0 + w1 * x1 + w2 * x2 + w3 * x3);
    const float step = 0.05f * error;
    w0 += step * x0, w1 += step * x1, w2 += step * x2, w3 += step * x3;
    y[n] = error;
  }
}
