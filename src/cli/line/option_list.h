// Declares a command's options to CLI11, or only those that one command line may name.
//
// CLI11 takes longer to declare thirty options than wavecc takes to compile a small shader. A line that parses with
// the fewer options means the same with all of them. Help and faults need them all.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <span>

#include "support/text.h"

namespace wavecc::cli {

class OptionList {
 public:
  using Words = std::span<const char* const>;

  // Without `line`, it declares every option.
  OptionList(CLI::App& command, std::optional<Words> line) : command_(command), line_(line) {}

  template <typename Target>
  CLI::Option* addOption(std::string_view names, Target& target, std::string_view help) {
    if (!isWanted(names)) return unwanted_;
    CLI::Option* option = command_.add_option(std::string(names), target, std::string(help));
    return holdsNumbers<Target>() ? option->transform(asDecimal) : option;
  }

  template <typename Target>
  CLI::Option* addFlag(std::string_view names, Target& target, std::string_view help) {
    return isWanted(names) ? command_.add_flag(std::string(names), target, std::string(help)) : unwanted_;
  }

  CLI::Option* addFunction(std::string_view names, const std::function<void(const std::string&)>& take,
                           std::string_view help) {
    return isWanted(names) ? command_.add_option_function(std::string(names), take, std::string(help)) : unwanted_;
  }

  CLI::Option* addFlagFunction(std::string_view names, const std::function<void()>& take, std::string_view help) {
    return isWanted(names) ? command_.add_flag_callback(std::string(names), take, std::string(help)) : unwanted_;
  }

  void setFooter(const char* text) { command_.footer(text); }

 private:
  template <typename Target>
  static constexpr bool holdsNumbers() {
    if constexpr (requires { typename Target::value_type; }) {
      return holdsNumbers<typename Target::value_type>();
    } else {
      return !std::is_same_v<Target, char>;
    }
  }

  // CLI11 would take 064 for octal.
  static std::string asDecimal(std::string text) {
    while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') text.erase(0, 1);
    return text;
  }

  // `names` is like "-o,--output" or "--stats{table}".
  bool isWanted(std::string_view names) const {
    if (!line_) return true;
    for (names = popUntil(names, '{'); !names.empty();) {
      const std::string_view name = popUntil(names, ',');
      if (std::ranges::any_of(*line_, [&](std::string_view word) { return word.starts_with(name); })) return true;
    }
    return false;
  }

  CLI::App& command_;
  std::optional<Words> line_;
  CLI::App unparsed_;
  CLI::Option* unwanted_ = unparsed_.get_help_ptr();  // It takes the settings of the options that are left out.
};

}  // namespace wavecc::cli
