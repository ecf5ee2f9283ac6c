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

// Walks the schedule on one thread, firing what it meets.
class Runner : public Walker {
 public:
  Runner(const Schedule& schedule, const std::vector<Station>& stations, const Storage& storage, int thread)
      : Walker(schedule.model, false), stations_(stations), worker_(storage.ringsOf(thread)) {}

  void runPiece(const Walker& parent, const Step& split, Range periods, int64_t piece) {
    const Stopwatch watch;
    walkPiece(parent, split, periods, piece);
    busySeconds += watch.seconds();
  }

  double ioSeconds = 0, busySeconds = 0;

 private:
  void fire(int index, const Box& firings) override {
    const Station& station = stations_[index];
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
};

// The runner at the root, which hands the pieces of a Split to one runner for each thread.
class Leader final : public Runner {
 public:
  Leader(const Schedule& schedule, const std::vector<Station>& stations, const Storage& storage)
      : Runner(schedule, stations, storage, 0) {
    for (int thread = 0; thread < schedule.threads; ++thread)
      team_.push_back(std::make_unique<Runner>(schedule, stations, storage, thread));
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
  Execution(const Schedule& schedule, const std::filesystem::path& folder, bool confined)
      : schedule_(schedule),
        model_(schedule.model),
        storage_(schedule),
        outputs_(folder, model_.graph->inputFiles, confined) {}

  RunResult run() {
    for (const Node& node : model_.nodes) stations_.push_back(act(node, [&] { return prepare(node); }));
    Leader leader(schedule_, stations_, storage_);
    for (const Step& part : schedule_.parts) leader.walk(part);
    result_.ioSeconds += leader.ioSeconds;
    for (const Station& station : stations_) act(*station.node, [&] { station.kernel->finish(); });
    for (Station& station : stations_) act(*station.node, [&] { station.kernel.reset(); });

    const Stopwatch watch;
    result_.outputs = outputs_.commit();
    result_.ioSeconds += watch.seconds();
    for (const Part& part : model_.parts) result_.iterations = std::max(result_.iterations, part.iterations);
    result_.bufferBytes = schedule_.totalBytes;
    return result_;
  }

 private:
  template <typename Action>
  std::invoke_result_t<Action> act(const Node& node, const Action& action) {
    struct Charge {
      ~Charge() { seconds += counts ? watch.seconds() : 0; }
      double& seconds;
      bool counts;
      Stopwatch watch;
    };
    const Charge charge{result_.ioSeconds, node.star->traits.usesFiles};
    return onBehalfOf(node.name, node.where, action);
  }

  Station prepare(const Node& node) {
    Station station(schedule_, node);
    Binding binding{node.name, model_.time, node.types, node.firings, {}, node.repeatsFile, node.sampleRate, &outputs_};
    for (const int link : node.inputs) binding.inputExtents.push_back(model_.links[link].extent);
    station.kernel = node.star->prepare(binding);
    return station;
  }

  const Schedule& schedule_;
  const Model& model_;
  Storage storage_;
  io::Outputs outputs_;
  std::vector<Station> stations_;
  RunResult result_;
};

}  // namespace

RunResult run(const Schedule& schedule, const std::filesystem::path& folder, bool confined) {
  refuseAbstractStars(schedule.model);
  const Stopwatch watch;
  RunResult result;
  withThreads(schedule.threads, [&] { result = Execution(schedule, folder, confined).run(); });
  result.computeSeconds = watch.seconds() - result.ioSeconds;
  return result;
}

}  // namespace mdsdf
