#include "fwi/survey.hpp"

#include <cmath>
#include <numbers>

#include "star/values.hpp"

namespace mdsdf::fwi {
namespace {

constexpr int64_t kMostCount = 1 << 20;
// The brightness of a cell goes as the inverse fourth power of the wavelength in cells, and must fit a float.
constexpr double kMostCells = 1e8;

std::vector<SettingSpec> surveySettings() {
  return {{"cell", SettingKind::Number, "5", "The side of a cell, in metres."},
          {"c0", SettingKind::Number, "2000", "The background speed of sound, in m/s."},
          {"sources", SettingKind::Integer, "7", "S, the number of sources."},
          {"receivers", SettingKind::Integer, "7", "R, the number of receivers."},
          {"frequencies", SettingKind::Integer, "6", "F, the number of frequencies."},
          {"fmin", SettingKind::Number, "10", "The first frequency, in Hz."},
          {"fmax", SettingKind::Number, "40", "The last frequency, in Hz."},
          {"spread", SettingKind::Number, "512", "The length of the line of antennas, in metres."},
          {"height", SettingKind::Number, "5", "The line's distance above the model, in metres."}};
}

void checkSharedNames(const Setting& shared) {
  if (shared.value().kind != Value::Kind::Map) shared.fail("must be a map, such as {sources: 20, receivers: 20}");
  std::vector<std::string> names;
  for (const SettingSpec& spec : surveySettings()) names.push_back(spec.name);
  for (const Value& key : shared.value().keys)
    if (!std::ranges::contains(names, key.text))
      throw Error(key.where, fmt::format("a survey has no setting '{}'", key.text), suggestName(key.text, names));
}

/// The star's own setting, or else the one in its `survey`, or else the default.
Setting lookUp(const Settings& settings, const std::string& name) {
  if (!settings.has(name) && settings.has("survey")) {
    const Setting survey = settings["survey"];
    if (const Value* shared = findEntry(survey.value(), name)) return {name, *shared, settings.scope()};
  }
  return settings[name];
}

double positive(const Setting& setting) {
  const double number = setting.number();
  if (number <= 0) setting.fail(fmt::format("must be positive, not {}", number));
  return number;
}

}  // namespace

Survey::Survey(const Settings& settings) {
  if (settings.has("survey")) checkSharedNames(settings["survey"]);
  cell = positive(lookUp(settings, "cell"));
  c0 = positive(lookUp(settings, "c0"));
  fmin = positive(lookUp(settings, "fmin"));
  fmax = positive(lookUp(settings, "fmax"));
  spread = positive(lookUp(settings, "spread"));
  height = positive(lookUp(settings, "height"));
  sources = lookUp(settings, "sources").integer(1, kMostCount);
  receivers = lookUp(settings, "receivers").integer(1, kMostCount);
  frequencies = lookUp(settings, "frequencies").integer(1, kMostCount);
  for (const auto& [name, hertz] : {std::pair("fmin", fmin), std::pair("fmax", fmax)}) {
    const double cells = c0 / hertz / cell;
    if (!(cells > 1 / kMostCells && cells < kMostCells))
      lookUp(settings, name)
          .fail(fmt::format("gives a wavelength of {:.3g} cells, which single precision cannot model", cells));
  }
}

std::vector<SettingSpec> Survey::settingsAfter(std::vector<SettingSpec> own) {
  own.push_back({"survey", SettingKind::Other, kOptional, "A map of any of the settings below, for stars to share."});
  std::ranges::move(surveySettings(), std::back_inserter(own));
  return own;
}

SettingSpec Survey::antennasSetting() {
  return {"antennas",
          SettingKind::Choice,
          "sources",
          "Whose fields. `both` is the sources' planes and then the receivers', or one set when S = R.",
          {"sources", "receivers", "both"}};
}

int64_t Survey::planes(Antennas antennas) const {
  if (antennas == Antennas::Both && sources != receivers) return frequencies * (sources + receivers);
  return frequencies * (antennas == Antennas::Receivers ? receivers : sources);
}

Survey::Field Survey::field(Antennas antennas, int64_t plane) const {
  const int64_t ofSources = antennas == Antennas::Receivers ? 0 : planes(Antennas::Sources);
  if (plane < ofSources) return {true, plane % sources, plane / sources};
  return {false, (plane - ofSources) % receivers, (plane - ofSources) / receivers};
}

double Survey::hertz(int64_t frequency) const {
  return fmin + frequency * (fmax - fmin) / std::max<int64_t>(frequencies - 1, 1);
}

double Survey::wavenumber(int64_t frequency) const { return 2 * std::numbers::pi * hertz(frequency) / c0; }

double Survey::cellStrength(int64_t frequency) const { return std::pow(wavenumber(frequency) * cell, 2); }

double Survey::antennaX(const Field& field) const {
  const int64_t gaps = (field.ofSource ? sources : receivers) - 1;
  return spread * (field.antenna - gaps / 2.0) / std::max<int64_t>(gaps, 1);
}

SettingSpec rowsSetting() { return {"rows", SettingKind::Integer, "32", "The model's rows."}; }
SettingSpec colsSetting() { return {"cols", SettingKind::Integer, "64", "The model's columns."}; }

Shape modelShape(const Settings& settings) { return {settings["rows"].integer(1), settings["cols"].integer(1), 1, 1}; }

}  // namespace mdsdf::fwi
