// Gives the varyings between two stages their final places.
#pragma once

#include "opt/link/traffic.h"

namespace wavecc::opt {

// The numbers of clip and of cull distances.
std::pair<uint8_t, uint8_t> countDistances(const Vector<ir::Varying>& list);

// The new place of each.
class Packing {
 public:
  Packing();

  // Moves the cull distances behind that many clip distances.
  void joinDistances(unsigned clip);
  // Moves the locations that are not indexed together. The hardware interpolates all of a slot in one way.
  void packLocations(const Vector<ir::Varying>& outputs, const ir::Shader& consumer);

  ir::Place operator[](ir::Place old) const { return places_[old]; }

 private:
  std::array<uint16_t, ir::kPlaceCount> places_;
};

// In the code and in its ir::Graphics. No value changes, so this takes no rebuild.
ir::Function movePlaces(const ir::Function& function, const Packing& inputs, const Packing& outputs);

}  // namespace wavecc::opt
