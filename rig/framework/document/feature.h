#pragma once

#include <optional>

#include "rig/framework/document/items.h"

namespace pinion {

class Fields;
struct FeatureKind;

// What an artist has said to a generator, such as a body or a coat. Each kind derives its own data from this.
struct Feature {
  Id id;  // what it generates has ids that start with this and a slash
  std::string name;
  Id input;  // the feature that it builds on
  SettingValues settings;
  std::vector<Id> meshes;

  Feature() = default;
  Feature(const Feature&) = default;
  Feature(Feature&&) = default;
  Feature& operator=(const Feature&) = default;
  Feature& operator=(Feature&&) = default;
  virtual ~Feature() = default;
  bool operator==(const Feature&) const = default;

  const FeatureKind& kind() const;

  // The creature's plane of symmetry, if the feature knows it.
  virtual std::optional<Plane> symmetry() const { return std::nullopt; }
  // Meshes that it uses, and that are no part of its creature, such as terrain.
  virtual std::vector<Id> scenery() const { return {}; }
  // Its creature has been scaled about the origin.
  virtual void resize(float /*factor*/) {}
  // These nodes have new rest transforms, in the world.
  virtual void follow_rest(const std::map<Id, Mat4>& /*worlds*/) {}
  // Its creature is taken out of the scene, so whatever it says of the scene is to be forgotten.
  virtual void leave_scene() {}
  // A clip has another name.
  virtual void follow_clip(const std::string& /*old_name*/, const std::string& /*new_name*/) {}
};

// A feature of any kind, as a value.
class AnyFeature {
 public:
  AnyFeature() = default;
  explicit AnyFeature(std::unique_ptr<Feature> feature) : feature_(std::move(feature)) {}
  explicit AnyFeature(const Feature& feature);
  AnyFeature(const AnyFeature& other) : AnyFeature(*other) {}
  AnyFeature(AnyFeature&&) = default;
  AnyFeature& operator=(const AnyFeature& other) { return *this = AnyFeature(other); }
  AnyFeature& operator=(AnyFeature&&) = default;
  ~AnyFeature() = default;
  bool operator==(const AnyFeature& other) const;

  Feature& operator*() { return *feature_; }
  const Feature& operator*() const { return *feature_; }
  Feature* operator->() { return feature_.get(); }
  const Feature* operator->() const { return feature_.get(); }
  operator Feature&() { return *feature_; }
  operator const Feature&() const { return *feature_; }

 private:
  std::unique_ptr<Feature> feature_;
};

// A document's features, in the order that they were added. A reference to one lasts until it is removed.
// `Data` is a kind's own type, or a base that several kinds share.
class Features {
 public:
  auto begin() { return list_.begin(); }
  auto end() { return list_.end(); }
  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }
  std::size_t size() const { return list_.size(); }
  bool empty() const { return list_.empty(); }
  bool operator==(const Features&) const = default;

  template <class Data = Feature>
  std::vector<const Data*> all() const {
    std::vector<const Data*> found;
    for (const Feature& feature : list_) {
      if (const auto* data = dynamic_cast<const Data*>(&feature)) found.push_back(data);
    }
    return found;
  }
  // Each of these three gives null if there is none.
  template <class Data = Feature, class Test>
  const Data* find_if(Test test) const {
    for (const Feature& feature : list_) {
      if (const auto* data = dynamic_cast<const Data*>(&feature); data != nullptr && test(*data)) return data;
    }
    return nullptr;
  }
  template <class Data = Feature>
  const Data* find(const Id& id) const {
    return find_if<Data>([&](const Data& data) { return data.id == id; });
  }
  template <class Data>
  const Data* built_on(const Id& input) const {
    return find_if<Data>([&](const Data& data) { return data.input == input; });
  }

  // Both throw if there is none.
  template <class Data = Feature>
  const Data& at(const Id& id) const {
    const Data* found = find<Data>(id);
    if (found == nullptr) refuse_missing(typeid(Data));
    return *found;
  }
  template <class Data = Feature>
  Data& edit(const Id& id) {
    return const_cast<Data&>(at<Data>(id));
  }

  // With no id, it gets the first free one of its kind. That is the same on every run, so that keys find a feature
  // again after it was removed and made anew.
  template <class Data>
  Data& add(const Data& data) {
    return static_cast<Data&>(add_any(data));
  }
  template <class Test>
  bool remove_if(Test test) {
    return std::erase_if(list_, [&](const Feature& feature) { return test(feature); }) > 0;
  }
  void remove(const Id& id);

  // The feature that generated an item, or null.
  const Feature* owner_of(const Id& item) const { return find(item.substr(0, item.find('/'))); }
  // Its id, and those of all that are built on it, directly or not.
  std::vector<Id> with_dependents(const Id& id) const;

  [[noreturn]] static void refuse_missing(const std::type_info& data);

 private:
  friend void fields(Features& features, Fields& f);
  Feature& add_any(const Feature& feature);

  std::vector<AnyFeature> list_;
};

// The control that stands for a feature as a whole, if it has one. Hiding it hides the feature.
inline Id main_control_id(const Id& feature) { return feature + "/ctl"; }

}  // namespace pinion
