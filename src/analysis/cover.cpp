// A weighted hitting set, by branch and bound. Demands that share no buffer are solved apart, and each part's answer is
// remembered: a new demand seldom changes more than a few of the parts.
#include "analysis/cover.hpp"

#include <numeric>
#include <span>
#include <unordered_map>
#include <utility>

namespace mdsdf::analysis {

/// Demands that are still open. Their sizes count the tokens still to add.
class Problem {
 public:
  size_t size() const { return ends_.size(); }
  std::span<const Size> operator[](size_t i) const {
    return {sizes_.data() + (i == 0 ? 0 : ends_[i - 1]), sizes_.data() + ends_[i]};
  }
  const std::vector<Size>& sizes() const { return sizes_; }

  void add(std::span<const Size> demand) {
    sizes_.insert(sizes_.end(), demand.begin(), demand.end());
    ends_.push_back(sizes_.size());
  }

  /// Adds `growth[b]` tokens to each buffer b, and rules out `barred[b]` or more beyond that.
  void restrict(const std::vector<int64_t>& growth, const std::vector<int64_t>& barred) {
    size_t from = 0, sizes = 0, demands = 0;
    for (const size_t end : ends_) {
      const size_t start = sizes;
      bool met = false;
      for (; from < end && !met; ++from) {
        const Size size{sizes_[from].buffer, sizes_[from].tokens - growth[sizes_[from].buffer]};
        met = size.tokens <= 0;
        if (size.tokens < barred[size.buffer]) sizes_[sizes++] = size;
      }
      from = end;
      if (met)
        sizes = start;
      else
        ends_[demands++] = sizes;
    }
    sizes_.resize(sizes);
    ends_.resize(demands);
  }

  /// Equal problems, and only they, have equal keys.
  std::string key() const {
    std::string key;
    key.reserve(4 * sizes_.size());
    const auto append = [&](uint64_t number) {
      for (; number >= 128; number >>= 7) key += static_cast<char>(number | 128);
      key += static_cast<char>(number);
    };
    for (size_t i = 0; i < size(); ++i) {
      for (const Size& size : (*this)[i]) {
        append(size.tokens);
        append(size.buffer);
      }
      append(0);
    }
    return key;
  }

 private:
  std::vector<Size> sizes_;
  std::vector<size_t> ends_;
};

/// If it is not `found`, `cost` is a lower bound.
struct Answer {
  int64_t cost = 0;
  bool found = false;
  std::vector<Size> growth;
};

namespace {

struct OutOfPatience {};

bool meets(const Capacities& capacities, const std::vector<Size>& demand) {
  return std::ranges::any_of(demand, [&](const Size& size) { return capacities[size.buffer] >= size.tokens; });
}

bool implies(const std::vector<Size>& strong, const std::vector<Size>& weak) {
  auto other = weak.begin();
  for (const Size& size : strong) {
    while (other != weak.end() && other->buffer < size.buffer) ++other;
    if (other == weak.end() || other->buffer != size.buffer || other->tokens > size.tokens) return false;
  }
  return true;
}

int64_t total(const Capacities& capacities) { return std::reduce(capacities.begin(), capacities.end()); }

}  // namespace

class Cover::Search {
 public:
  Search(size_t buffers, const Patience& patience)
      : patience_(patience), growth_(buffers), barred_(buffers, kUnlimited), charged_(buffers), roots_(buffers) {}

  /// The cheapest answer, if it costs less than `limit`. It is known to cost at least `floor`.
  Answer solve(Problem problem, int64_t floor, int64_t limit) {
    if (patience_.exhausted()) throw OutOfPatience{};
    Answer answer{.found = true};
    if (!simplify(problem, limit, answer)) return {limit};

    std::vector<Part> parts = split(problem);
    int64_t rest = 0;
    for (const Part& part : parts) rest += part.known.cost;
    for (Part& part : parts) {
      if (answer.cost + rest >= limit) return {answer.cost + rest};
      rest -= part.known.cost;
      if (!part.known.found) {
        const int64_t partFloor = std::max(part.known.cost, &part == &parts.back() ? floor - answer.cost : 0);
        part.known = branch(part.problem, partFloor, limit - answer.cost - rest);
        remember(std::move(part.key), part.known);
      }
      answer.cost += part.known.cost;
      if (!part.known.found) return {answer.cost + rest};
      answer.growth.insert(answer.growth.end(), part.known.growth.begin(), part.known.growth.end());
    }
    return answer;
  }

 private:
  struct Part {
    Problem problem;
    std::string key;
    Answer known;
  };

  /// Each demand in turn is charged what its cheapest size costs beyond the earlier charges on that buffer. The charges
  /// solve the dual of the linear relaxation, so their sum is a lower bound.
  int64_t lowerBound(const Problem& problem) {
    for (const Size& size : problem.sizes()) charged_[size.buffer] = 0;
    int64_t bound = 0;
    for (const bool pairs : {true, false}) {
      for (size_t i = problem.size(); i-- > 0;) {
        if ((problem[i].size() <= 2) != pairs) continue;
        int64_t charge = kUnlimited;
        for (const Size& size : problem[i]) charge = std::min(charge, size.tokens - charged_[size.buffer]);
        if (charge <= 0) continue;
        for (const Size& size : problem[i]) charged_[size.buffer] += charge;
        bound += charge;
      }
    }
    return bound;
  }

  /// Takes the sizes that are a demand's only choice, and drops those that cannot stay below `limit`, until there are
  /// none. False if no answer can.
  bool simplify(Problem& problem, int64_t limit, Answer& answer) {
    while (answer.cost < limit) {
      touched_.clear();
      for (size_t i = 0; i < problem.size(); ++i)
        if (problem[i].empty()) return false;
      for (size_t i = 0; i < problem.size(); ++i) {
        if (problem[i].size() > 1) continue;
        const auto [buffer, tokens] = problem[i].front();
        if (growth_[buffer] == 0) touched_.push_back(buffer);
        growth_[buffer] = std::max(growth_[buffer], tokens);
      }
      for (const int buffer : touched_) {
        answer.cost += growth_[buffer];
        answer.growth.push_back({buffer, growth_[buffer]});
      }
      if (touched_.empty()) {
        const int64_t spare = limit - answer.cost - lowerBound(problem);
        if (spare <= 0) return false;
        for (const auto& [buffer, tokens] : problem.sizes()) {
          if (barred_[buffer] != kUnlimited || tokens < spare + charged_[buffer]) continue;
          touched_.push_back(buffer);
          barred_[buffer] = spare + charged_[buffer];
        }
        if (touched_.empty()) return true;
      }
      problem.restrict(growth_, barred_);
      for (const int buffer : touched_) std::tie(growth_[buffer], barred_[buffer]) = std::pair(0, kUnlimited);
    }
    return false;
  }

  int root(int buffer) {
    while (roots_[buffer] != buffer) buffer = roots_[buffer] = roots_[roots_[buffer]];
    return buffer;
  }

  /// The parts that share no buffer: those already solved, then the others from small to large.
  std::vector<Part> split(const Problem& problem) {
    for (const Size& size : problem.sizes()) roots_[size.buffer] = size.buffer;
    for (size_t i = 0; i < problem.size(); ++i)
      for (const Size& size : problem[i]) roots_[root(size.buffer)] = root(problem[i].front().buffer);
    std::vector<int> owners;
    std::vector<Part> parts;
    for (size_t i = 0; i < problem.size(); ++i) {
      const int owner = root(problem[i].front().buffer);
      const size_t part = std::ranges::find(owners, owner) - owners.begin();
      if (part == owners.size()) {
        owners.push_back(owner);
        parts.emplace_back();
      }
      parts[part].problem.add(problem[i]);
    }
    for (Part& part : parts) {
      part.key = part.problem.key();
      const auto known = memory_.find(part.key);
      part.known = known != memory_.end() ? known->second : Answer{lowerBound(part.problem)};
    }
    std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.known.found ? 0 : part.problem.size(); });
    return parts;
  }

  /// The middle size of the buffer that the most demands, above all the short ones, ask for.
  Size pivot(const Problem& problem) {
    constexpr int64_t kWeight = 1 << 16;
    for (const Size& size : problem.sizes()) charged_[size.buffer] = 0;
    for (size_t i = 0; i < problem.size(); ++i)
      for (const Size& size : problem[i]) charged_[size.buffer] += kWeight / std::ssize(problem[i]) + 1;
    const int buffer =
        std::ranges::max(problem.sizes(), {}, [&](const Size& size) { return charged_[size.buffer]; }).buffer;
    std::vector<int64_t> tokens;
    for (const Size& size : problem.sizes())
      if (size.buffer == buffer) tokens.push_back(size.tokens);
    const auto middle = tokens.begin() + std::ssize(tokens) / 2;
    std::nth_element(tokens.begin(), middle, tokens.end());
    return {buffer, *middle};
  }

  Answer branch(const Problem& problem, int64_t floor, int64_t limit) {
    const Size size = pivot(problem);
    const auto restricted = [&](std::vector<int64_t>& how) {
      Problem smaller = problem;
      const int64_t usual = std::exchange(how[size.buffer], size.tokens);
      smaller.restrict(growth_, barred_);
      how[size.buffer] = usual;
      return smaller;
    };
    Answer with = solve(restricted(growth_), floor - size.tokens, limit - size.tokens);
    with.cost += size.tokens;
    with.growth.push_back(size);
    if (with.found && with.cost <= floor) return with;
    Answer without = solve(restricted(barred_), floor, with.found ? with.cost : limit);
    if (without.found) return without;
    return with.found ? with : Answer{std::min(with.cost, without.cost)};
  }

  void remember(std::string key, const Answer& answer) {
    constexpr size_t kMaxBytes = size_t{1} << 28, kOverhead = 128;
    bytes_ += key.capacity() + answer.growth.size() * sizeof(Size) + kOverhead;
    if (bytes_ > kMaxBytes) {
      memory_.clear();
      bytes_ = 0;
    }
    memory_[std::move(key)] = answer;
  }

  const Patience& patience_;
  std::unordered_map<std::string, Answer> memory_;
  size_t bytes_ = 0;
  // Working space, by buffer. Between uses, `growth_` and `barred_` restrict nothing.
  std::vector<int64_t> growth_, barred_, charged_;
  std::vector<int> roots_, touched_;
};

Cover::Cover(Capacities least, const Patience& patience)
    : least_(std::move(least)), last_(least_), search_(std::make_unique<Search>(least_.size(), patience)) {}

Cover::~Cover() = default;

void Cover::demand(const std::vector<Size>& sizes) {
  if (meets(least_, sizes)) return;
  std::erase_if(demands_, [&](const std::vector<Size>& old) { return implies(sizes, old); });
  if (sizes.size() == 1)
    least_[sizes.front().buffer] = sizes.front().tokens;
  else
    demands_.push_back(sizes);
}

std::optional<Capacities> Cover::cheapest() {
  // The last answer bounds this one from below and, once it is mended, from above.
  const int64_t floor = total(last_) - total(least_);
  Capacities best = last_;
  for (size_t buffer = 0; buffer < best.size(); ++buffer) best[buffer] = std::max(best[buffer], least_[buffer]);
  Problem problem;
  for (std::vector<Size> sizes : demands_) {
    if (!meets(best, sizes)) {
      const Size nearest =
          std::ranges::min(sizes, {}, [&](const Size& size) { return size.tokens - best[size.buffer]; });
      best[nearest.buffer] = nearest.tokens;
    }
    for (Size& size : sizes) size.tokens -= least_[size.buffer];
    problem.add(sizes);
  }
  try {
    const Answer answer = search_->solve(std::move(problem), floor, total(best) - total(least_));
    if (answer.found) best = least_;
    for (const Size& size : answer.growth) best[size.buffer] += size.tokens;
  } catch (const OutOfPatience&) {
    return std::nullopt;
  }
  return last_ = best;
}

}  // namespace mdsdf::analysis
