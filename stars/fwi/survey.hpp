// Where the antennas stand and what they send: the settings that the stars of full waveform inversion share.
#pragma once

#include "star/registry.hpp"

namespace mdsdf::fwi {

/// Whose fields a block holds. `Both` is the sources' and then the receivers', or one set where they coincide.
enum class Antennas { Sources, Receivers, Both };

struct Survey {
  explicit Survey(const Settings& settings);

  /// The settings that the constructor reads, after a star's `own`.
  static std::vector<SettingSpec> settingsAfter(std::vector<SettingSpec> own);
  /// Declares the setting `antennas`, whose `choice()` is one of `Antennas`.
  static SettingSpec antennasSetting();

  /// The field of one antenna at one frequency: a plane of a block.
  struct Field {
    bool ofSource;
    int64_t antenna, frequency;
  };
  int64_t planes(Antennas antennas) const;
  Field field(Antennas antennas, int64_t plane) const;
  Shape dataShape() const { return {sources, receivers, frequencies, 1}; }

  double hertz(int64_t frequency) const;
  double wavenumber(int64_t frequency) const;
  double greatestWavenumber() const { return std::max(wavenumber(0), wavenumber(frequencies - 1)); }
  /// (k h)^2
  double cellStrength(int64_t frequency) const;
  double antennaX(const Field& field) const;

  double cell, c0, fmin, fmax, spread, height;
  int64_t sources, receivers, frequencies;
};

// The size of a model.
SettingSpec rowsSetting();
SettingSpec colsSetting();
Shape modelShape(const Settings& settings);

}  // namespace mdsdf::fwi
