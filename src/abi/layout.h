// Where each binding's descriptors lie in the memory of their set.
#pragma once

#include "abi/resources/descriptor_types.h"

namespace wavecc::abi {

struct YcbcrConversion;

struct BindingLayout {
  uint32_t set;
  uint32_t binding;
  DescriptorType type;
  uint32_t count;
  uint32_t offset;
  uint32_t stride;
  const YcbcrConversion* conversion = nullptr;
  bool used = false;
};

class Layout {
 public:
  // Packs the bindings that the shader declares, in binding order.
  static Layout infer(const ir::Shader& shader);
  // Takes an embedder's bindings, in any order.
  static Layout adopt(Vector<BindingLayout> bindings);

  // One whose marks of use are its own.
  Layout copy(Arena& arena) const;

  // Marks the place of a binding as used. It is an error if there is none, or if that does not suit the binding.
  const BindingLayout& use(const ir::Binding& declared);

  // In order of set and binding.
  std::span<const BindingLayout> bindings() const { return bindings_; }

 private:
  Layout(Vector<BindingLayout> bindings, bool inferred);
  void checkExtents() const;

  Vector<BindingLayout> bindings_;
  bool inferred_;
};

}  // namespace wavecc::abi
