#include "rig/framework/document/feature.h"

#include "rig/framework/document/feature_kind.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

const FeatureKind* kind_holding(const std::type_info& data) {
  const auto found =
      std::ranges::find_if(feature_kinds(), [&](const FeatureKind& kind) { return *kind.data.type == data; });
  return found == feature_kinds().end() ? nullptr : &*found;
}

}  // namespace

const FeatureKind& Feature::kind() const {
  const FeatureKind* found = kind_holding(typeid(*this));
  if (found == nullptr) throw Error("'{}' is of a kind that is not in the catalog", name);
  return *found;
}

AnyFeature::AnyFeature(const Feature& feature) : AnyFeature(feature.kind().data.copy(feature)) {}

bool AnyFeature::operator==(const AnyFeature& other) const {
  const FeatureKind& kind = feature_->kind();
  return &kind == &other->kind() && kind.data.equal(**this, *other);
}

void Features::refuse_missing(const std::type_info& data) {
  const FeatureKind* kind = kind_holding(data);
  throw Error("there is no {} yet; add one first", kind != nullptr ? kind->noun : "feature that takes that");
}

Feature& Features::add_any(const Feature& feature) {
  UniqueNames ids;
  for (const Feature& other : list_) ids.claim(other.id);
  Feature& added = *list_.emplace_back(feature);
  if (added.id.empty()) added.id = ids.claim(added.kind().name);
  if (added.name.empty()) added.name = added.id;
  return added;
}

void Features::remove(const Id& id) {
  remove_if([gone = id](const Feature& feature) { return feature.id == gone; });
}

std::vector<Id> Features::with_dependents(const Id& id) const {
  std::vector<Id> found{id};
  for (int next = 0; next < count(found); ++next) {
    for (const Feature& feature : list_) {
      if (feature.input == found[next] && !contains(found, feature.id)) found.push_back(feature.id);
    }
  }
  return found;
}

}  // namespace pinion
