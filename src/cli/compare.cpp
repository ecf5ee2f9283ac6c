#include "cli/command.hpp"
#include "io/outputs.hpp"
#include "io/picture.hpp"
#include "report/comparison.hpp"

namespace mdsdf::cli {
namespace {

class Compare final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"FOUND", &found_, "An array, a picture or a sound", "FILE"},
            {"WANTED", &wanted_, "What it should be", "FILE"},
            {"--atol", &absolute_, "Allow this much error in each token (default: 0)", "A"},
            {"--rtol", &relative_, "Allow this fraction of the wanted token's magnitude besides (default: 0)", "R"},
            {"--diff", &picture_, "Draw the errors in this picture", "FILE"},
            {"--json", &json_, "Print the result as JSON"}};
  }

  int run() override {
    io::Outputs outputs(".", {found_, wanted_});
    if (!picture_.empty() && !io::formatOfName(picture_))
      throw Error("--diff needs a picture's name, such as diff.png");
    const io::StagedFile picture{picture_.empty() ? "" : outputs.stage({picture_, {}, true}), picture_};
    const io::Comparison comparison = io::compareFiles(found_, wanted_, {absolute_.value_or(0), relative_.value_or(0)});
    if (!picture_.empty() && comparison.mismatch.empty()) {
      io::writeDifference(found_, wanted_, comparison, picture);
      outputs.commit();
    }
    fmt::print("{}", json_ ? jsonText(comparisonJson(comparison)) + '\n' : comparisonText(comparison));
    return comparison.equal() ? 0 : 1;
  }

 private:
  std::string found_, wanted_, picture_;
  std::optional<double> absolute_, relative_;
  bool json_ = false;
};

const Registration<Compare> kCompare("compare", "Compare two arrays, pictures or sounds");

}  // namespace
}  // namespace mdsdf::cli
