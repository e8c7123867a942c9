#include "opt/link/matching.h"

namespace wavecc::opt {
namespace {

using namespace ir;

bool isFloat(const Varying& varying) { return varying.number == Varying::Number::Float; }

std::string describeNumber(const Varying& varying) {
  return fmt::format("a {}-bit {}", varying.bits, isFloat(varying) ? "float" : "integer");
}

// Zero is unknown.
template <typename Mode>
void merge(Mode& control, Mode evaluation, const char* name, Mode usual = {}) {
  if (control != Mode{} && evaluation != Mode{} && control != evaluation)
    failInvalid(Origin::Unknown, "the two tessellation stages disagree on the {}", name);
  if (control == Mode{}) control = evaluation == Mode{} ? usual : evaluation;
  if (control == Mode{}) failInvalid(Origin::Unknown, "neither tessellation stage declares the {}", name);
}

}  // namespace

void checkInterface(const Shader& producer, const Shader& consumer, const PlaceSet& read, WarningSink& warnings) {
  const Vector<Varying>& outputs = producer.graphics->outputs;
  uint64_t known = 0;  // Slots that have an output or a warning.
  const auto bitOf = [](const Varying& each) {
    return uint64_t{isLocation(each.place)} << unsigned(slotOf(each.place)) % 64;
  };
  for (const Varying& output : outputs) known |= bitOf(output);
  for (const Varying& input : consumer.graphics->inputs) {
    if (!read[input.place] || !isLocation(input.place)) continue;
    if (!(known & bitOf(input)))
      warnings.warn(
          input.origin,
          fmt::format("the {} shader reads {}, but the {} shader has no output at that location, so it reads zero",
                      nameOf(consumer.stage), describePlace(input.place), nameOf(producer.stage)));
    known |= bitOf(input);
    const Varying* output = findVarying(outputs, input.place);
    if (output && (output->bits != input.bits || isFloat(*output) != isFloat(input)))
      failInvalid(input.origin, "{} is {} in the {} shader, but {} in the {} shader", describePlace(input.place),
                  describeNumber(*output), nameOf(producer.stage), describeNumber(input), nameOf(consumer.stage));
  }
}

void mergeTessellationModes(TessellationModes& control, TessellationModes& evaluation) {
  merge(control.domain, evaluation.domain, "domain");
  merge(control.spacing, evaluation.spacing, "spacing", TessellationModes::Spacing::Equal);
  merge(control.winding, evaluation.winding, "vertex order", TessellationModes::Winding::CounterClockwise);
  merge(control.outputVertices, evaluation.outputVertices, "number of output vertices");
  control.points |= evaluation.points;
  evaluation = control;
}

}  // namespace wavecc::opt
