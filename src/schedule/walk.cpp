#include "schedule/walk.hpp"

#include "model/fuse.hpp"

namespace mdsdf {

Walker::Walker(const Model& model, bool endless) {
  for (const Node& node : model.nodes) {
    extents_.push_back(endless ? with(node.firings, model.time, kMaxCount) : node.firings);
    boxes_.push_back({{}, extents_.back()});
  }
}

Range Walker::rangeOf(const Step& loop, int node) const {
  const int64_t lo = boxes_[node].lo[loop.axis], hi = boxes_[node].hi[loop.axis], end = extents_[node][loop.axis];
  return loop.reversed ? Range{end - hi, end - lo} : Range{lo, hi};
}

void Walker::setRange(const Step& loop, int node, Range range) {
  const int64_t end = extents_[node][loop.axis];
  boxes_[node].lo[loop.axis] = loop.reversed ? end - range.hi : range.lo;
  boxes_[node].hi[loop.axis] = loop.reversed ? end - range.lo : range.hi;
}

Range Walker::periodsOf(const Step& loop) const {
  Range periods{kMaxCount, -kMaxCount};
  for (const Step::Member& member : loop.members) {
    if (member.recomputed || boxes_[member.node].empty()) continue;
    const Range firings = rangeOf(loop, member.node);
    periods.lo = std::min(periods.lo, floorDiv(firings.lo - member.lead, member.unit));
    periods.hi = std::max(periods.hi, ceilDiv(firings.hi - member.lead, member.unit));
  }
  if (loop.kind == Step::Kind::Sweep && !periods.empty()) periods.lo = floorDiv(periods.lo, loop.length) * loop.length;
  return periods;
}

void Walker::walk(const Step& step) {
  if (step.kind == Step::Kind::Fire) {
    const int node = step.members[0].node;
    if (!boxes_[node].empty()) fire(node, boxes_[node]);
    return;
  }
  const Range periods = periodsOf(step);
  if (periods.empty()) return;
  if (step.kind == Step::Kind::Sweep) return walkSteps(step, periods);
  if (step.kind == Step::Kind::Split) return share(step, periods);
  if (periods.lo == 0) walkPrologue(step);
  for (int64_t period = periods.lo; period < periods.hi; ++period) play(step, step.period, period);
}

void Walker::walkSteps(const Step& sweep, Range periods) {
  const size_t base = saved_.size();
  for (const Step::Member& member : sweep.members) saved_.push_back(rangeOf(sweep, member.node));
  for (int64_t period = periods.lo; period < periods.hi; period += sweep.length) {
    for (size_t i = base; const Step::Member& member : sweep.members) {
      const Range outer = saved_[i++];
      const int64_t first = period * member.unit + member.lead;
      setRange(sweep, member.node, {std::max(first, outer.lo), std::min(first + sweep.length * member.unit, outer.hi)});
    }
    for (const Step& child : sweep.body) walk(child);
  }
  for (size_t i = base; const Step::Member& member : sweep.members) setRange(sweep, member.node, saved_[i++]);
  saved_.resize(base);
}

void Walker::share(const Step& split, Range periods) {
  for (int64_t piece = 0; piece * split.length < periods.hi - periods.lo; ++piece) {
    const size_t base = saved_.size();
    for (const Step::Member& member : split.members) saved_.push_back(rangeOf(split, member.node));
    walkPiece(*this, split, periods, piece);
    for (size_t i = base; const Step::Member& member : split.members) setRange(split, member.node, saved_[i++]);
    saved_.resize(base);
  }
}

void Walker::walkPiece(const Walker& parent, const Step& split, Range periods, int64_t piece) {
  const int64_t first = periods.lo + piece * split.length, last = std::min(first + split.length, periods.hi);
  for (const Step::Member& member : split.members) {
    boxes_[member.node] = parent.boxes_[member.node];
    const Range anywhere = split.unrolled ? Range{-kMaxCount, kMaxCount} : Range{0, extents_[member.node][split.axis]};
    const Range outer = member.recomputed ? anywhere : rangeOf(split, member.node);
    setRange(
        split, member.node,
        {std::max(first * member.unit + member.trail, outer.lo), std::min(last * member.unit + member.lead, outer.hi)});
  }
  for (const Step& child : split.body) walk(child);
}

void Walker::play(const Step& weave, const std::vector<Step::Run>& runs, int64_t period) {
  for (const Step::Run& run : runs) {
    const int node = weave.members[run.member].node;
    const Box box = boxOfRun(weave, run, boxes_[node], period).clipped({{}, extents_[node]});
    if (!box.empty()) fire(node, box);
  }
}

namespace {

class Lister final : public Walker {
 public:
  Lister(const Model& model, const std::function<void(int, const Box&, bool)>& visit)
      : Walker(model, true), model_(model), visit_(visit) {}

  void list(const Step& root) {
    inPrologue_ = true;
    walkSteps(root, {periodsOf(root).lo, 0});
    inPrologue_ = false;
    walkSteps(root, {0, root.length});
  }

 private:
  void fire(int node, const Box& firings) override {
    forEachLap(firings, with(model_.nodes[node].firings, model_.time, kMaxCount),
               [&](const Box& box, int64_t) { report(node, box); });
  }

  void report(int node, const Box& firings) {
    if (const auto* fused = dynamic_cast<const FusedStar*>(model_.nodes[node].star.get()))
      return fused->unfold(firings, [&](int instance, const Box& own) { visit_(instance, own, inPrologue_); });
    visit_(model_.nodes[node].instance, firings, inPrologue_);
  }

  void walkPrologue(const Step& weave) override {
    const bool outer = std::exchange(inPrologue_, inPrologue_ || weave.axis == model_.time);
    Walker::walkPrologue(weave);
    inPrologue_ = outer;
  }

  const Model& model_;
  const std::function<void(int, const Box&, bool)>& visit_;
  bool inPrologue_ = false;
};

}  // namespace

void listFirings(const Schedule& schedule, const std::function<void(int, const Box&, bool)>& visit) {
  Lister lister(schedule.model, visit);
  for (const Step& root : schedule.parts) lister.list(root);
}

}  // namespace mdsdf
