#pragma once

#include <functional>

#include "rig/framework/document/items.h"

// A type names its fields once, in a function `fields(Type&, Fields&)`. Saving, loading, validating, changing ids and
// measuring memory are all visitors of that one list. An enum has a function `names(Enum)`.
// Those names are the file format, so they never change; a field that a file lacks keeps its default.
namespace pinion {

class FieldVisitor {
 public:
  enum class Access { reads, validates, changes_ids, loads };

  explicit FieldVisitor(Access chosen) : access(chosen) {}
  virtual ~FieldVisitor() = default;

  virtual void toggle(bool& /*value*/) {}
  virtual void integer(int& /*value*/) {}
  virtual void number(float& /*value*/) {}
  virtual void numbers(std::span<float> /*values*/) {}
  virtual void text(std::string& /*value*/) {}
  virtual void id(Id& value) { text(value); }
  virtual void setting(SettingValue& /*value*/) {}
  virtual void choice(int& /*index*/, std::span<const char* const> /*names*/) {}
  // A large array of plain values. A visitor that loads gives the bytes that it is to have.
  virtual std::string_view array(std::string_view bytes, std::size_t /*element_size*/) { return bytes; }

  // False passes over the field, or over a value that documents share. Only a field or an item is left again.
  virtual bool enter_field(const char* /*name*/) { return true; }
  virtual bool enter_shared(const void* /*address*/) { return true; }
  // A visitor that loads gives the size that the list is to have.
  virtual std::size_t start_list(std::size_t size) { return size; }
  virtual void enter_item(std::size_t /*index*/) {}
  virtual void leave() {}

  const Access access;
};

class Fields {
 public:
  explicit Fields(FieldVisitor& visitor) : visitor_(visitor) {}

  template <class Value>
  void operator()(const char* name, Value& value) {
    field(name, value, false);
  }
  // A field whose text is the id of an item or a feature; of a map, the keys are.
  template <class Value>
  void ids(const char* name, Value& value) {
    field(name, value, true);
  }
  // Whether the type should now check what the visitor cannot know, and throw if it is damaged.
  bool validating() const { return visitor_.access == FieldVisitor::Access::validates; }
  bool loading() const { return visitor_.access == FieldVisitor::Access::loads; }

  void visit(bool& value) { visitor_.toggle(value); }
  void visit(int& value) { visitor_.integer(value); }
  void visit(float& value) { visitor_.number(value); }
  void visit(std::string& value) { in_ids_ ? visitor_.id(value) : visitor_.text(value); }
  void visit(SettingValue& value) { visitor_.setting(value); }
  void visit(Quat& turn);
  void visit(Curve& curve);
  void visit(Shared<std::string>& bytes);

  template <int Size>
  void visit(glm::vec<Size, float>& vector) {
    visitor_.numbers({&vector.x, Size});
  }

  template <class Value>
  void visit(Shared<Value>& shared) {
    if (!visitor_.enter_shared(&*shared)) return;
    auto& as_it_is = const_cast<Value&>(*shared);
    // A mesh is not copied to change the ids that it does not have.
    const bool changes = loading() || (visitor_.access == FieldVisitor::Access::changes_ids && holds_ids(as_it_is));
    visit(changes ? shared.edit() : as_it_is);
  }

  template <class Item>
  void visit(std::vector<Item>& items) {
    if constexpr (std::is_trivially_copyable_v<Item> && !requires(Item item) { fields(item, *this); }) {
      visit_array(items);
    } else {
      const std::size_t size = visitor_.start_list(items.size());
      for (std::size_t i = 0; i < size; ++i) item(i, loading() ? items.emplace_back() : items[i]);
    }
  }

  template <class Key, class Value>
  void visit(std::map<Key, Value>& map) {
    const std::size_t size = visitor_.start_list(map.size());
    if (visitor_.access < FieldVisitor::Access::changes_ids) {
      for (std::size_t i = 0; auto& [key, value] : map) entry(i++, const_cast<Key&>(key), value);
      return;
    }
    std::vector<std::pair<Key, Value>> entries(std::move_iterator(map.begin()), std::move_iterator(map.end()));
    map.clear();
    for (std::size_t i = 0; i < size; ++i) {
      auto& [key, value] = loading() ? entries.emplace_back() : entries[i];
      entry(i, key, value);
      map.insert_or_assign(std::move(key), std::move(value));
    }
  }

  template <class Value>
  void visit(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      int index = static_cast<int>(value);
      visitor_.choice(index, names(value));
      if (loading()) value = static_cast<Value>(index);
    } else {
      fields(value, *this);
    }
  }

  // For a list that is no vector.
  std::size_t start_list(std::size_t size) { return visitor_.start_list(size); }
  template <class Value>
  void item(std::size_t index, Value& value) {
    visitor_.enter_item(index);
    visit(value);
    visitor_.leave();
  }

 private:
  template <class Value>
  void field(const char* name, Value& value, bool is_ids) {
    if (!visitor_.enter_field(name)) return;
    const bool outer = std::exchange(in_ids_, is_ids);
    visit(value);
    in_ids_ = outer;
    visitor_.leave();
  }

  template <class Key, class Value>
  void entry(std::size_t index, Key& key, Value& value) {
    visitor_.enter_item(index);
    item(0, key);
    const bool outer = std::exchange(in_ids_, false);
    item(1, value);
    in_ids_ = outer;
    visitor_.leave();
  }

  template <class Items>
  void visit_array(Items& items) {
    constexpr std::size_t kSize = sizeof(typename Items::value_type);
    const std::string_view bytes =
        visitor_.array({reinterpret_cast<const char*>(items.data()), items.size() * kSize}, kSize);
    if (!loading()) return;
    items.resize(bytes.size() / kSize);
    std::ranges::copy(bytes, reinterpret_cast<char*>(items.data()));
  }

  struct IdFinder : FieldVisitor {
    IdFinder() : FieldVisitor(Access::reads) {}
    void id(Id& /*value*/) override { found = true; }
    bool enter_field(const char* /*name*/) override { return !found; }
    bool found = false;
  };

  template <class Value>
  bool holds_ids(Value& value) const {
    IdFinder finder;
    Fields(finder).visit(value);
    return finder.found;
  }

  FieldVisitor& visitor_;
  bool in_ids_ = false;
};

// Shows `value` to a visitor that changes nothing.
template <class Value>
void read_fields(const Value& value, FieldVisitor& visitor) {
  Fields(visitor).visit(const_cast<Value&>(value));
}

// Calls a function with every id that is not empty.
class IdVisitor : public FieldVisitor {
 public:
  IdVisitor(Access chosen, std::function<void(Id&)> each) : FieldVisitor(chosen), each_(std::move(each)) {}
  void id(Id& value) override {
    if (!value.empty()) each_(value);
  }

 private:
  std::function<void(Id&)> each_;
};

template <class Value>
void change_ids(Value& value, std::function<void(Id&)> change) {
  IdVisitor visitor(FieldVisitor::Access::changes_ids, std::move(change));
  Fields(visitor).visit(value);
}

template <class Value>
std::vector<Id> ids_in(const Value& value) {
  std::vector<Id> found;
  IdVisitor visitor(FieldVisitor::Access::reads, [&](const Id& id) { found.push_back(id); });
  read_fields(value, visitor);
  return found;
}

// Of the items that a feature's data may hold too.
inline auto names(Side /*side*/) { return std::array{"centre", "left", "right"}; }
void fields(Transform& transform, Fields& f);
void fields(ChannelKey& key, Fields& f);
void fields(Image& image, Fields& f);
void fields(Material& material, Fields& f);
void fields(Mesh& mesh, Fields& f);
void fields(MorphTarget& target, Fields& f);
void fields(MorphItem& morph, Fields& f);
// Throws, naming both, unless the morph suits a mesh of so many vertices.
void validate(const MorphItem& morph, int vertices, const std::string& mesh_name);

}  // namespace pinion
