#include "rig/framework/document/fields.h"

namespace pinion {

void Fields::visit(Quat& turn) {
  std::array xyzw{turn.x, turn.y, turn.z, turn.w};
  visitor_.numbers(xyzw);
  if (loading()) turn = Quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
}

void Fields::visit(Curve& curve) {
  if (!loading()) return visit_array(const_cast<std::vector<Key>&>(curve.keys()));
  std::vector<Key> keys;
  visit_array(keys);
  if (!std::ranges::all_of(keys, [](const Key& key) { return std::isfinite(key.time + key.value); }))
    throw Error("a key is not a number");
  curve = Curve(std::move(keys));
}

void Fields::visit(Shared<std::string>& bytes) {
  if (visitor_.enter_shared(&*bytes)) visit_array(loading() ? bytes.edit() : const_cast<std::string&>(*bytes));
}

}  // namespace pinion
