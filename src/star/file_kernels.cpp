#include "star/file_kernels.hpp"

namespace mdsdf {

std::unique_ptr<Kernel> readingKernel(std::shared_ptr<io::Reader> reader, const Shape& rate, const Binding& binding) {
  return makeKernel(
      [reader = std::move(reader), rate, time = binding.time, repeats = binding.repeatsFile](const Call& call) {
        const View& out = call.out[0];
        const Index start = call.firings.lo * rate;
        const int64_t length = reader->extent[time];
        for (int64_t done = 0; done < out.shape[time];) {
          const int64_t position = repeats ? (start[time] + done) % length : start[time] + done;
          const Box rest = Box{{}, out.shape}.along(time, done, out.shape[time]);
          if (position >= length) return kernels::clear(out.sub(rest));
          const int64_t count = std::min(length - position, out.shape[time] - done);
          reader->read(with(start, time, position), out.sub(rest.along(time, done, done + count)), call.scratch);
          done += count;
        }
      });
}

std::unique_ptr<Kernel> writingKernel(std::unique_ptr<io::Writer> writer) {
  struct Writing final : Kernel {
    void fire(const Call& call) override { writer->write(call.firings.lo, call.in[0], call.scratch); }
    void finish() override { writer->finish(); }
    std::unique_ptr<io::Writer> writer;
  };
  auto kernel = std::make_unique<Writing>();
  kernel->writer = std::move(writer);
  return kernel;
}

}  // namespace mdsdf
