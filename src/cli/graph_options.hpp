// The options that commands on a graph share.
#pragma once

#include "cli/command.hpp"
#include "model/model.hpp"

namespace mdsdf::cli {

/// GRAPH and --set.
class GraphOptions {
 public:
  std::vector<Option> options();
  const std::string& file() const { return file_; }
  const std::vector<std::string>& overrides() const { return overrides_; }
  Graph read() const;
  /// The graph, with its rates settled.
  std::shared_ptr<const Graph> load() const;

 private:
  std::string file_;
  std::vector<std::string> overrides_;
};

/// --threads.
class ThreadOption {
 public:
  Option option();
  int count() const;

 private:
  std::optional<std::int64_t> threads_;
};

/// --buffers shared|fifo.
class BufferOption {
 public:
  Option option();
  Buffering buffering() const { return choice_ == "fifo" ? Buffering::Fifo : Buffering::Shared; }

 private:
  std::string choice_ = "shared";
};

}  // namespace mdsdf::cli
