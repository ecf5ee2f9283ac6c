#include <iostream>

#include "cli/schedule_options.hpp"
#include "core/terminal.hpp"
#include "report/schedule_json.hpp"
#include "report/schedule_text.hpp"

namespace mdsdf::cli {
namespace {

class ShowSchedule final : public Command {
 public:
  std::vector<Option> options() override {
    return planning_.options({{"--json", &json_, "Print JSON"},
                              {"--expand", &expand_, "Print JSON with every firing of the prologue and one period"}});
  }

  int run() override {
    const Schedule schedule = planning_.plan();
    if (json_ || expand_)
      writeScheduleJson(std::cout, schedule, expand_);
    else
      std::cout << terminal::colourHeadings(scheduleText(schedule));
    return 0;
  }

 private:
  ScheduleOptions planning_{Strategy::Flat};
  bool json_ = false, expand_ = false;
};

const Registration<ShowSchedule> kSchedule("schedule", "Show a graph's repetitions, schedule and buffers");

}  // namespace
}  // namespace mdsdf::cli
