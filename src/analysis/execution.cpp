#include "analysis/execution.hpp"

#include "schedule/schedule.hpp"

namespace mdsdf::analysis {
namespace {

constexpr int64_t kMaxExecutedFirings = 4 * kMaxFirings;

/// Fires on demand. A star that is asked for more while it is itself waiting closes a cycle: a deadlock.
class Executor {
 public:
  Executor(const Network& network, const Capacities& capacities)
      : network_(network), capacities_(capacities), ended_(network.stars.size()), waiting_(network.stars.size()) {}

  Execution run(int64_t iterations) {
    for (const int star : network_.upstreamFirst) {
      requests_.push_back({star, iterations * network_.stars[star].firings});
      while (!requests_.empty() && !result_.deadlock) serve();
    }
    return std::move(result_);
  }

 private:
  struct Request {
    int star = 0;
    int64_t firings = 0;
    const Wait* blockedBy = nullptr;
  };

  const Wait* obstacle(int star, int64_t n) const {
    for (const Wait& wait : network_.stars[star].waits) {
      const Traffic& link = network_.links[wait.link];
      const int64_t ended = ended_[wait.star];
      if (wait.forRoom ? link.claimed.at(n) - link.freed.at(ended) > capacities_[wait.buffer]
                       : link.needed.at(n) > ended)
        return &wait;
    }
    return nullptr;
  }

  void serve() {
    Request& request = requests_.back();
    int64_t& ended = ended_[request.star];
    const int64_t before = ended;
    if (request.firings - ended > kMaxExecutedFirings - executed_) refuseSize(request);
    while (ended < request.firings && (request.blockedBy = obstacle(request.star, ended)) == nullptr) ++ended;
    if (ended > before) result_.order.push_back({request.star, static_cast<int>(ended - before)});
    executed_ += ended - before;
    waiting_[request.star] = ended < request.firings;
    if (ended >= request.firings) return requests_.pop_back();
    const Wait& wait = *request.blockedBy;
    const bool closes = waiting_[wait.star];
    requests_.push_back({wait.star, network_.awaited(wait, ended, capacities_[wait.buffer], Regime::Actual) + 1});
    if (closes) result_.deadlock = closedCycle();
  }

  Cycle closedCycle() const {
    Cycle cycle{kDeadlock};
    const Request& closing = requests_.back();
    for (auto request = std::ranges::find(requests_, closing.star, &Request::star); &*request != &closing; ++request) {
      const int64_t firing = ended_[request->star], awaited = (cycle.visits.empty() ? closing : *request).firings - 1;
      cycle.visits.push_back({request->star, awaited - firing, firing, *request->blockedBy});
    }
    return cycle;
  }

  [[noreturn]] void refuseSize(const Request& request) const {
    throw Error(network_.model.nodes[request.star].where,
                fmt::format("the graph is too large to analyse firing by firing: its windows take at least {} firings "
                            "to fill, and the limit is {}",
                            executed_ + request.firings - ended_[request.star], kMaxExecutedFirings));
  }

  const Network& network_;
  const Capacities& capacities_;
  std::vector<int64_t> ended_;
  std::vector<char> waiting_;
  std::vector<Request> requests_;
  int64_t executed_ = 0;
  Execution result_;
};

std::string starNames(const Network& network, const Cycle& cycle) {
  std::string names;
  for (const int star : cycle.stars()) names += (names.empty() ? "'" : ", '") + network.model.nodes[star].name + "'";
  return names;
}

/// Where a buffer's capacity is written.
const Location& capacityPlace(const Model& model, int buffer) {
  return model.graph->arcs[model.links[model.channels[buffer].links.front()].hops.front().arc].where;
}

}  // namespace

Execution execute(const Network& network, const Capacities& capacities, int64_t iterations) {
  return Executor(network, capacities).run(std::max(iterations, network.irregularIterations + 1));
}

std::vector<std::vector<int64_t>> startTimes(const Network& network, const Capacities& capacities,
                                             const std::vector<Burst>& order) {
  std::vector<std::vector<int64_t>> starts(network.stars.size());
  for (const Burst& burst : order) {
    const Network::Task& star = network.stars[burst.star];
    std::vector<int64_t>& own = starts[burst.star];
    for (int i = 0; i < burst.count; ++i) {
      int64_t start = own.empty() ? 0 : own.back() + (star.serial ? star.ticks : 0);
      for (const Wait& wait : star.waits) {
        if (wait.forRoom && capacities[wait.buffer] == kUnlimited) continue;
        const int64_t awaited = network.awaited(wait, std::ssize(own), capacities[wait.buffer], Regime::Actual);
        if (awaited >= 0) start = std::max(start, starts[wait.star][awaited] + network.stars[wait.star].ticks);
      }
      if (start > kMaxCount) throw Error(network.model.nodes[burst.star].where, "this star starts after tick 2^62");
      own.push_back(start);
    }
  }
  return starts;
}

TimedFiring timedFiring(const Node& star, Axis time, int64_t n, int64_t start, int64_t end) {
  return {star.name, firingPosition(star.repetitions, time, n), n / volume(star.repetitions), start, end};
}

void checkListing(int64_t firings, int64_t iterations) {
  constexpr int64_t kMaxListed = 1'000'000;
  if (const int64_t listed = cappedProduct(iterations, firings); listed > kMaxListed)
    throw Error(fmt::format("there are too many firings to list: {}, and the limit is {}", listed, kMaxListed));
}

void checkOrder(const Network& network) {
  const std::optional<Cycle> cycle = execute(network, Capacities(network.least.size(), kUnlimited)).deadlock;
  if (!cycle) return;
  // The scheduler tries every order, so it alone can tell whether the graph itself deadlocks.
  Model unlimited = network.model;
  for (Channel& channel : unlimited.channels) channel.capacity.reset();
  makeSchedule(std::move(unlimited));
  throw Error(network.model.links[cycle->visits.front().wait.link].where,
              fmt::format("the loop through {} cannot fire in the order that timing analysis assumes",
                          starNames(network, *cycle)),
              {"each star must fire with time slowest, then in C order of frame, row, col and plane",
               "here a firing needs a later one of the same star; `schedule` and `run` accept that"});
}

std::optional<Diagnostic> capacityFault(const Network& network, const Capacities& capacities) {
  const Model& model = network.model;
  std::vector<Size> sizes;
  for (int buffer = 0; buffer < std::ssize(capacities) && sizes.empty(); ++buffer)
    if (capacities[buffer] < network.least[buffer]) sizes.push_back({buffer, network.least[buffer]});
  const std::optional<Cycle> cycle = sizes.empty() ? execute(network, capacities).deadlock : std::nullopt;
  if (sizes.empty() && !cycle) return std::nullopt;
  if (cycle) sizes = remedies(network, *cycle, capacities, [](const Period& period) { return period == kDeadlock; });

  std::vector<std::string> notes;
  for (const auto& [buffer, tokens] : sizes) {
    const BufferName name = bufferName(model, buffer);
    notes.push_back(fmt::format("{}{} -> {} has a capacity of {} and needs at least {}", notes.empty() ? "" : "or ",
                                name.from, name.to.front(), capacities[buffer], tokens));
  }
  return Diagnostic{
      capacityPlace(model, sizes.front().buffer),
      cycle ? fmt::format("deadlock: for lack of capacity, {} wait for each other", starNames(network, *cycle))
            : "deadlock: this buffer's capacity is too small",
      std::move(notes)};
}

}  // namespace mdsdf::analysis
