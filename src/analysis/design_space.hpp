// The ways to map a graph onto a platform, and what each choice costs.
#pragma once

#include "analysis/network.hpp"
#include "analysis/platform.hpp"

namespace mdsdf::analysis {

/// Which multicasts share a buffer: none, all, or any.
enum class Approach { Fifo, Shared, Explore };
inline constexpr std::array<std::string_view, 3> kApproachNames{"fifo", "shared", "explore"};
constexpr std::string_view approachName(Approach approach) { return kApproachNames[static_cast<size_t>(approach)]; }

inline constexpr int kGlobal = -1;

/// It holds a choice for every star and buffer of its space, also for those that its sharing leaves out.
struct Design {
  std::vector<char> shared;  ///< By cast.
  std::vector<int> cores;    ///< By star.
  std::vector<int> hosts;    ///< By buffer: the star whose core's scratchpad holds it, or kGlobal.
};

/// A cast is an output with all the arcs that its tokens take, through Forks, to their readers. The space holds the
/// buffers of each cast both ways: one for each arc, and one for them all.
class DesignSpace {
 public:
  /// The ticks that moving a firing's tokens takes, unless they are in its core's own scratchpad.
  struct Transfer {
    int64_t scratchpad = 0, global = 0;
  };
  struct Task {
    int64_t firings = 1;
    std::vector<int> cores;      ///< Those that it may run on.
    std::vector<int64_t> ticks;  ///< By core; 0 where it may not run.
    std::optional<int> cast;     ///< For a Fork, the cast whose sharing removes it.
    std::vector<int> reads;      ///< Links, in the order of their arcs.
    std::vector<int> writes;     ///< Buffers, likewise.
  };
  struct Buffer {
    BufferName name;
    int cast = 0;
    bool shared = false;
    int64_t tokens = 0, bytes = 0;
    bool tooSmall = false;   ///< For one firing, or for its delay.
    std::vector<int> stars;  ///< The writer, then the readers.
    std::vector<int> links;
    Transfer write;
  };
  struct Reader {
    int buffer = 0, star = 0;
    const Traffic* traffic = nullptr;
    Transfer read;
  };

  /// Throws an Error if no design of `approach` can run, whatever the mapping.
  DesignSpace(const std::shared_ptr<const Graph>& graph, Platform platform, Approach approach);
  DesignSpace(const DesignSpace&) = delete;
  DesignSpace& operator=(const DesignSpace&) = delete;

  /// All or nothing shared, each star on its first core, and every buffer in global memory.
  Design firstDesign(bool shared) const;

  static bool has(const Design& design, const Task& star) { return !star.cast || design.shared[*star.cast] == 0; }
  static bool has(const Design& design, const Buffer& buffer) {
    return (design.shared[buffer.cast] != 0) == buffer.shared;
  }

  /// Scratchpads are numbered as their cores, and global memory comes after them.
  int globalMemory() const { return static_cast<int>(platform.cores.size()); }
  int memoryOf(const Design& design, int host) const { return host == kGlobal ? globalMemory() : design.cores[host]; }
  std::vector<int64_t> memorySizes() const;
  int64_t ticks(const Transfer& transfer, int core, int memory) const {
    return memory == core ? 0 : memory == globalMemory() ? transfer.global : transfer.scratchpad;
  }

  Platform platform;
  Model model;              ///< With nothing shared, so it has a node for each star.
  std::vector<Task> stars;  ///< As in the graph.
  std::vector<Buffer> buffers;
  std::vector<Reader> links;
  std::vector<int> multicasts;    ///< The casts for which sharing makes a difference.
  std::vector<int> largestFirst;  ///< The buffers by size.
  int64_t firings = 0;            ///< The most that a design has in an iteration.
  int64_t irregularIterations = 0;
  bool fifoRuns = true;  ///< False if the graph deadlocks with nothing shared.
  /// What bytes and periods are divided by, for the hypervolume.
  int64_t fifoBytes = 0, serialTicks = 0;

 private:
  void addStars(const Model& sharedModel);
  void findCasts(const Model& sharedModel);
  void addBuffers(const Model& from, bool shared, const Network* network);
  void findScales();
  Transfer transfer(int64_t tokens, int64_t tokenBytes) const;

  std::optional<Network> fifo_, shared_;
  std::vector<int> castOfArc_;
  int casts_ = 0;
  std::vector<int64_t> arcTokens_;
  std::vector<int> arcOfLink_, arcOfBuffer_;
};

/// What a design costs, short of simulating it.
struct Load {
  int64_t bytes = 0;
  int cores = 0;
  std::vector<int64_t> ticks;  ///< For which an iteration keeps each core busy, then each memory.

  int64_t busiest() const { return std::ranges::max(ticks); }
};
Load loadOf(const DesignSpace& space, const Design& design);

}  // namespace mdsdf::analysis
