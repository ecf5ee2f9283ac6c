// Keeping recursions out of the subnormal numbers.
#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace mdsdf::kernels {

// A response that decays ends among the subnormal numbers, which many x86 processors are very slow at.
#ifdef __SSE2__
class FlushSubnormals {
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
};
#else
struct FlushSubnormals {};
#endif

}  // namespace mdsdf::kernels
