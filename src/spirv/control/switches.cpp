// A switch is a flat row of Ifs in one Block, so its cost is linear in its cases and it nests no deeper than an If.
//
// Lanes that break have left the Block. A case that another falls into therefore needs no flag: it takes the lanes
// that match either. The last case takes whatever lanes remain, so the default goes as late as it can.
#include "spirv/control/function_reader.h"

namespace wavecc::spirv {

struct FunctionReader::Case {
  BlockId start;
  uint32_t lastLiteral = 0;  // Its word in the OpSwitch.
  Case* fallsInto = nullptr;
  bool fallenInto = false;
};

struct FunctionReader::Switch {
  BlockId header;
  Instruction terminator;
  Value selector;
  Vector<Case> cases;                // One for each target. The default is first.
  Vector<uint32_t> previousLiteral;  // By word: the one before with the same target.
  Vector<const Case*> order;
};

Edge FunctionReader::readSwitch(BlockId header, const Instruction& terminator) {
  context_.spend(terminator, terminator.size());
  Switch& choice = *context_.arena.allocate<Switch>(1) = {header,
                                                          terminator,
                                                          context_.scalar(terminator, 1, Category::Integer),
                                                          Vector<Case>(context_.arena),
                                                          Vector<uint32_t>(context_.arena, terminator.size()),
                                                          Vector<const Case*>(context_.arena)};
  sortCases(choice);
  orderCases(choice);

  const BlockId after = blockAt(module_.at(module_.blocks[header].merge), 1);
  const Target outer = open(after, builder_.beginBlock());
  readCases(choice);
  close(after, outer);
  return {.to = after};
}

void FunctionReader::sortCases(Switch& choice) {
  const Instruction& terminator = choice.terminator;
  const auto caseAt = [&](uint32_t word) -> Case& {
    const BlockId start = blockAt(terminator, word);
    uint32_t& number = blocks_[start].caseNumber;
    if (!number) {
      choice.cases.push({start});
      number = choice.cases.size();
    }
    return choice.cases[number - 1];
  };

  caseAt(2);
  const uint32_t literalWords = ir::dwordsOf(builder_.typeOf(choice.selector));
  for (uint32_t word = 3; word < terminator.size(); word += literalWords + 1) {
    Case& entry = caseAt(word + literalWords);
    choice.previousLiteral[word] = entry.lastLiteral;
    entry.lastLiteral = word;
  }
  for (Case& entry : choice.cases) {
    const BlockShape& shape = shapes_[entry.start];
    if (shape.switchHeader != choice.header || !shape.fallsInto || !blocks_[shape.fallsInto].caseNumber) continue;
    entry.fallsInto = &choice.cases[blocks_[shape.fallsInto].caseNumber - 1];
    if (entry.fallsInto->fallenInto) terminator.invalid("two cases fall through to the same case");
    entry.fallsInto->fallenInto = true;
  }
  for (const Case& entry : choice.cases) blocks_[entry.start].caseNumber = 0;
}

// Each run of cases that fall through stays together.
void FunctionReader::orderCases(Switch& choice) {
  const auto holdsDefault = [&](const Case* entry) {
    while (entry && entry != choice.cases.begin()) entry = entry->fallsInto;
    return entry != nullptr;
  };
  for (const bool isLastRun : {false, true})
    for (const Case& first : choice.cases)
      if (!first.fallenInto && holdsDefault(&first) == isLastRun)
        for (const Case* entry = &first; entry; entry = entry->fallsInto) choice.order.push(entry);
  if (choice.order.size() != choice.cases.size()) choice.terminator.invalid("its cases fall through in a cycle");
}

Value FunctionReader::matches(const Switch& choice, const Case& entry) {
  Value any = builder_.boolean(false);
  if (&entry == choice.cases.begin()) {
    for (const Case& other : choice.cases)
      if (&other != &entry) any = builder_.emit(ir::Op::Or, any, matches(choice, other));
    return builder_.emit(ir::Op::Not, any);
  }
  const ir::Type type = builder_.typeOf(choice.selector);
  for (uint32_t word = entry.lastLiteral; word; word = choice.previousLiteral[word]) {
    const Value literal = builder_.constant(type, choice.terminator.literal(word, ir::bitsOf(type)));
    const Value equal = builder_.emit(ir::Op::Eq, choice.selector, literal);
    any = word == entry.lastLiteral ? equal : builder_.emit(ir::Op::Or, any, equal);
  }
  return any;
}

void FunctionReader::readCases(const Switch& choice) {
  for (const Case* entry : choice.order)
    if (entry->fallenInto) phis_.write({choice.header, entry->start});

  const Region fork = dominators_.current();
  Value condition;
  for (const Case* entry : choice.order) {
    if (!builder_.reachable()) return;
    builder_.setOrigin(choice.terminator.origin());
    if (entry == choice.order.back()) {
      condition = builder_.boolean(true);
    } else {
      const Value own = matches(choice, *entry);
      condition = entry->fallenInto ? builder_.emit(ir::Op::Or, condition, own) : own;
    }

    builder_.beginIf(condition);
    dominators_.enter(fork);
    const BlockId next = entry->fallsInto && builder_.reachable() ? entry->fallsInto->start : BlockId();
    const Target outer = next ? open(next, builder_.beginBlock()) : Target();
    follow({entry->fallenInto ? BlockId() : choice.header, entry->start}, next);
    if (next) close(next, outer);
    builder_.end();
  }
}

}  // namespace wavecc::spirv
