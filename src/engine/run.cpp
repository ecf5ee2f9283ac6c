#include "engine/run.hpp"

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "engine/storage.hpp"
#include "engine/worker.hpp"
#include "io/outputs.hpp"
#include "model/topology.hpp"
#include "schedule/walk.hpp"

namespace mdsdf {
namespace {

using Phase = Recording::Phase;

// Walks the schedule on one thread, firing what it meets.
class Runner : public Walker {
 public:
  Runner(const Schedule& schedule, const std::vector<Station>& stations, const Storage& storage, Recording* recording,
         int thread)
      : Walker(schedule.model, false),
        stations_(stations),
        worker_(storage.ringsOf(thread)),
        recording_(recording),
        thread_(thread) {}

  void runPiece(const Walker& parent, const Step& split, Range periods, int64_t piece) {
    const Stopwatch watch;
    walkPiece(parent, split, periods, piece);
    busySeconds += watch.seconds();
  }

  double ioSeconds = 0, busySeconds = 0;

 private:
  void fire(int index, const Box& firings) override {
    if (recording_ == nullptr) return fireStation(stations_[index], firings);
    recording_->record(thread_, index, Phase::Fire, firings, [&] { fireStation(stations_[index], firings); });
  }

  void fireStation(const Station& station, const Box& firings) {
    const auto fireBox = [&] {
      onBehalfOf(station.node->name, station.node->where, [&] { worker_.fire(station, firings); });
    };
    if (!station.node->star->traits.usesFiles) return fireBox();
    const Stopwatch watch;
    fireBox();
    ioSeconds += watch.seconds();
  }

  const std::vector<Station>& stations_;
  Worker worker_;
  Recording* recording_;
  int thread_;
};

// The runner at the root, which hands the pieces of a Split to one runner for each thread.
class Leader final : public Runner {
 public:
  Leader(const Schedule& schedule, const std::vector<Station>& stations, const Storage& storage, Recording* recording)
      : Runner(schedule, stations, storage, recording, 0) {
    for (int thread = 0; thread < schedule.threads; ++thread)
      team_.push_back(std::make_unique<Runner>(schedule, stations, storage, recording, thread));
  }

 private:
  void share(const Step& split, Range periods) override {
    const Stopwatch watch;
    parallelFor(ceilDiv(periods.hi - periods.lo, split.length),
                [&](int64_t piece) { team_[threadNumber()]->runPiece(*this, split, periods, piece); });
    // The wall time is divided as the threads' own times were.
    double io = 0, busy = 0;
    for (const std::unique_ptr<Runner>& runner : team_) {
      io += std::exchange(runner->ioSeconds, 0);
      busy += std::exchange(runner->busySeconds, 0);
    }
    if (io > 0) ioSeconds += watch.seconds() * io / busy;
  }

  std::vector<std::unique_ptr<Runner>> team_;
};

void refuseAbstractStars(const Model& model) {
  for (const Node& node : model.nodes)
    if (node.star->traits.isAbstract)
      throw Error(node.where,
                  fmt::format("'{}' cannot run: a star of type {} computes nothing", node.name,
                              model.graph->stars[node.instance].type),
                  {"hint: `mdsdf schedule` and `mdsdf analyze` take such a graph"});
}

class Execution {
 public:
  Execution(const Schedule& schedule, io::Outputs& outputs, Recording* recording)
      : schedule_(schedule), model_(schedule.model), storage_(schedule), outputs_(outputs), recording_(recording) {}

  RunResult run() {
    for (const Node& node : model_.nodes) act(node, Phase::Prepare, [&] { stations_.push_back(prepare(node)); });
    Leader leader(schedule_, stations_, storage_, recording_);
    for (const Step& part : schedule_.parts) leader.walk(part);
    result_.ioSeconds += leader.ioSeconds;
    for (const Station& station : stations_) act(*station.node, Phase::Finish, [&] { station.kernel->finish(); });
    for (Station& station : stations_) act(*station.node, Phase::Finish, [&] { station.kernel.reset(); });

    for (const Part& part : model_.parts) result_.iterations = std::max(result_.iterations, part.iterations);
    result_.bufferBytes = schedule_.totalBytes;
    return result_;
  }

 private:
  void act(const Node& node, Phase phase, const std::function<void()>& action) {
    const Stopwatch watch;
    const auto work = [&] { onBehalfOf(node.name, node.where, action); };
    if (recording_ == nullptr)
      work();
    else
      recording_->record(0, static_cast<int>(&node - model_.nodes.data()), phase, {}, work);
    if (node.star->traits.usesFiles) result_.ioSeconds += watch.seconds();
  }

  Station prepare(const Node& node) {
    Station station(schedule_, node);
    station.kernel = node.star->prepare(bindingOf(model_, node, outputs_));
    return station;
  }

  const Schedule& schedule_;
  const Model& model_;
  Storage storage_;
  io::Outputs& outputs_;
  Recording* recording_;
  std::vector<Station> stations_;
  RunResult result_;
};

}  // namespace

Binding bindingOf(const Model& model, const Node& node, io::Outputs& outputs) {
  Binding binding{node.name, model.time, node.types, node.firings, {}, node.repeatsFile, node.sampleRate, &outputs};
  for (const int link : node.inputs) binding.inputExtents.push_back(model.links[link].extent);
  return binding;
}

RunResult execute(const Schedule& schedule, io::Outputs& outputs, Recording* recording) {
  refuseAbstractStars(schedule.model);
  const Stopwatch watch;
  RunResult result;
  withThreads(schedule.threads, [&] { result = Execution(schedule, outputs, recording).run(); });
  result.computeSeconds = watch.seconds() - result.ioSeconds;
  return result;
}

void commit(io::Outputs& outputs, RunResult& result) {
  const Stopwatch watch;
  result.outputs = outputs.commit();
  result.ioSeconds += watch.seconds();
}

}  // namespace mdsdf
