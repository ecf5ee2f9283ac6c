#include "model/fuse_recursion.hpp"

#include <algorithm>
#include <mutex>

#include "kernels/lanes/wavefront.hpp"

namespace mdsdf {

namespace lanes = kernels::lanes;

class RecursionStar::Runner final : public Kernel {
 public:
  explicit Runner(const RecursionStar& star)
      : star_(star), recursion_(star.general_.code, star.inner_.code, star.general_.interior, star.scan_.feedbacks) {}

  void fire(const Call& call) override {
    const Box cells{call.firings.lo * star_.cellsPerFiring_, call.firings.hi * star_.cellsPerFiring_};
    star_.forEachSheet(call.firings, [&](lanes::Sheet& sheet) {
      for (const Stream& stream : star_.streams) {
        const View& view = (stream.isOutput ? call.out : call.in)[stream.port];
        Shape block;
        for (const Axis axis : kAxes) block[axis] = view.shape[axis] / cells.shape()[axis];
        const auto stride = [&](Axis axis) { return star_.scan_.direction[axis] * block[axis] * view.stride[axis]; };
        sheet.streams.push_back({stream.codePort, view.address((sheet.origin - cells.lo) * block + stream.at),
                                 stride(star_.scan_.across), stride(star_.scan_.along)});
      }
      run(sheet, cells, call.scratch);
    });
  }

 private:
  using History = lanes::Recursion::History;

  void run(const lanes::Sheet& sheet, const Box& cells, Scratch& scratch) {
    const Axis along = star_.scan_.along, across = star_.scan_.across;
    const bool goesRight = star_.traits.carriesState[along];
    if (!goesRight && !star_.traits.carriesState[across]) {
      History history;
      return recursion_.run(sheet, history, scratch);
    }
    const Axis carried = goesRight ? along : across;
    std::unique_lock lock(mutex_);
    const auto entry = histories_.try_emplace(with(sheet.origin, carried, 0), History{goesRight}).first;
    lock.unlock();
    recursion_.run(sheet, entry->second, scratch);
    lock.lock();
    if (cells.hi[carried] == star_.cells_[carried]) histories_.erase(entry);
  }

  const RecursionStar& star_;
  lanes::Recursion recursion_;
  std::mutex mutex_;
  std::map<Index, History> histories_;  // Of the sheets that are under way.
};

RecursionStar::RecursionStar(Scan scan, const Shape& cells, Axis time, CellCode general, CellCode inner)
    : scan_(std::move(scan)), cells_(cells), general_(std::move(general)), inner_(std::move(inner)) {
  const Axis along = scan_.along, across = scan_.across;
  const bool linesAreJoined =
      std::ranges::any_of(scan_.feedbacks, [](const lanes::Feedback& feedback) { return feedback.up > 0; });
  // State is carried on one axis at most, and only forward; a firing spans the other.
  if (along == time) {
    traits.carriesState[along] = true;
    cellsPerFiring_[across] = cells[across];
    return;
  }
  cellsPerFiring_[along] = cells[along];
  if (scan_.direction[across] < 0) {
    cellsPerFiring_[across] = cells[across];
    return;
  }
  // Lines that are independent still need company to fill vectors. Whole bands of them can go to any thread.
  for (int64_t band = lanes::kLaneGroup; band <= lanes::Wavefront::kMostLines; ++band)
    if (!linesAreJoined && across != time && cells[across] % band == 0) cellsPerFiring_[across] = band;
  traits.carriesState[across] = cellsPerFiring_[across] == 1;
}

std::unique_ptr<Kernel> RecursionStar::prepare(const Binding&) const { return std::make_unique<Runner>(*this); }

void RecursionStar::forEachSheet(const Box& firings, const std::function<void(lanes::Sheet&)>& visit) const {
  const Box cells{firings.lo * cellsPerFiring_, firings.hi * cellsPerFiring_};
  Box origins = cells;
  for (const Axis axis : {scan_.along, scan_.across}) {
    const int64_t first = scan_.direction[axis] > 0 ? cells.lo[axis] : cells.hi[axis] - 1;
    origins = origins.along(axis, first, first + 1);
  }
  const auto step = [&](Axis axis) { return with({}, axis, scan_.direction[axis]); };
  forEachIndex(origins, [&](const Index& origin) {
    lanes::Sheet sheet{cells.shape()[scan_.across], cells.shape()[scan_.along], origin, step(scan_.across),
                       step(scan_.along)};
    visit(sheet);
  });
}

void RecursionStar::unfold(const Box& firings, const Visit& visit) const {
  forEachSheet(firings, [&](const lanes::Sheet& sheet) {
    for (int64_t line = 0; line < sheet.lines; ++line)
      for (int64_t cell = 0; cell < sheet.cells; ++cell)
        for (const MemberFiring& member : order) {
          const Index at = sheet.position(line, cell) * member.perCell + member.firing;
          visit(member.instance, {at, at + kUnit});
        }
  });
}

}  // namespace mdsdf
