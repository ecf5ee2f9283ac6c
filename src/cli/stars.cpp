#include "report/stars.hpp"

#include "cli/command.hpp"
#include "star/find_type.hpp"

namespace mdsdf::cli {
namespace {

class Stars final : public Command {
 public:
  std::vector<Option> options() override {
    return {{.name = "NAME",
             .target = &name_,
             .help = "A star type to describe",
             .valueName = "TYPE",
             .mayBeLeftOut = true},
            {"--markdown", &markdown_, "Print the reference page for all of them"},
            {"--schema", &schema_, "Print a JSON Schema of graph files, for editors"}};
  }

  int run() override {
    fmt::print("{}", text());
    return 0;
  }

 private:
  std::string text() const {
    if ((markdown_ && schema_) || (!name_.empty() && (markdown_ || schema_)))
      throw Error("give only one of NAME, --markdown and --schema");
    if (markdown_) return report::starsMarkdown();
    if (schema_) return report::graphSchema();
    return name_.empty() ? report::starList() : report::starHelp(findStarType(name_, {}));
  }

  std::string name_;
  bool markdown_ = false, schema_ = false;
};

const Registration<Stars> kStars("stars", "List the star types, or describe one");

}  // namespace
}  // namespace mdsdf::cli
