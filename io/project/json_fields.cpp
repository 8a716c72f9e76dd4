#include "io/project/json_fields.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "rig/framework/document/schema.h"

namespace pinion {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "arrays are saved as they lie in memory");
static_assert(sizeof(Key) == 20 && sizeof(VertexWeights) == 64, "these layouts are part of the file format");

class JsonWriter : public FieldVisitor {
 public:
  JsonWriter(Json& root, std::string& arrays) : FieldVisitor(Access::reads), path_{&root}, arrays_(arrays) {}

 private:
  Json& here() { return *path_.back(); }

  void toggle(bool& value) override { here() = value; }
  void integer(int& value) override { here() = value; }
  void number(float& value) override { here() = value; }
  void numbers(std::span<float> values) override { here() = std::vector(values.begin(), values.end()); }
  void text(std::string& value) override { here() = value; }
  void setting(SettingValue& value) override { here() = as_json(value); }
  void choice(int& index, std::span<const char* const> names) override { here() = names[index]; }
  std::string_view array(std::string_view bytes, std::size_t element_size) override {
    here() = {arrays_.size(), bytes.size() / element_size};
    arrays_ += bytes;
    return bytes;
  }
  bool enter_field(const char* name) override {
    path_.push_back(&here()[name]);
    return true;
  }
  std::size_t start_list(std::size_t size) override {
    here() = Json::array();
    return size;
  }
  void enter_item(std::size_t index) override { path_.push_back(&here()[index]); }
  void leave() override { path_.pop_back(); }

  std::vector<Json*> path_;
  std::string& arrays_;
};

class JsonReader : public FieldVisitor {
 public:
  JsonReader(const Json& root, std::string_view arrays)
      : FieldVisitor(Access::loads), path_{{&root, "document.json"}}, arrays_(arrays) {}

  std::string where() const {
    std::string text;
    for (const auto& [json, name] : path_) {
      if (name != nullptr) text += (text.empty() ? "" : "/") + std::string(name);
    }
    return text;
  }

 private:
  const Json& here() const { return *path_.back().first; }
  const Json& required(bool is_right, const char* wanted) const {
    if (!is_right) throw Error("it should be {}", wanted);
    return here();
  }
  static float finite_number(const Json& json) {
    if (!json.is_number() || !std::isfinite(json.get<float>())) throw Error("it should be a number");
    return json.get<float>();
  }

  void toggle(bool& value) override { required(here().is_boolean(), "true or false").get_to(value); }
  void integer(int& value) override {
    required(here().is_number_integer() && std::in_range<int>(here().get<std::int64_t>()), "a whole number")
        .get_to(value);
  }
  void number(float& value) override { value = finite_number(here()); }
  void numbers(std::span<float> values) override {
    std::ranges::transform(required(here().is_array() && here().size() == values.size(), "a vector"), values.begin(),
                           finite_number);
  }
  void text(std::string& value) override { required(here().is_string(), "text").get_to(value); }
  void setting(SettingValue& value) override {
    required(setting_from(here()).has_value(), "a setting's value");
    value = *setting_from(here());
  }
  void choice(int& index, std::span<const char* const> names) override {
    index = index_of(names, required(here().is_string(), "a name").get<std::string>());
    if (index < 0) throw Error("'{}' is not known", here().get<std::string>());
  }
  std::string_view array(std::string_view /*bytes*/, std::size_t element_size) override {
    required(
        here().is_array() && here().size() == 2 && here()[0].is_number_unsigned() && here()[1].is_number_unsigned(),
        "an array's place");
    const std::size_t start = here()[0];
    const std::size_t size = here()[1];
    if (start > arrays_.size() || size > (arrays_.size() - start) / element_size) throw Error("its array is missing");
    return arrays_.substr(start, size * element_size);
  }
  bool enter_field(const char* name) override {
    const auto found = required(here().is_object(), "a record").find(name);
    if (found == here().end()) return false;
    path_.emplace_back(&*found, name);
    return true;
  }
  std::size_t start_list(std::size_t /*size*/) override { return required(here().is_array(), "a list").size(); }
  void enter_item(std::size_t index) override {
    path_.emplace_back(&required(here().is_array() && index < here().size(), "a longer list")[index], nullptr);
  }
  void leave() override { path_.pop_back(); }

  std::vector<std::pair<const Json*, const char*>> path_;  // with each field's name
  std::string_view arrays_;
};

}  // namespace

Json as_json(const SettingValue& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

std::optional<SettingValue> setting_from(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array() && std::ranges::all_of(json, &Json::is_number)) return json.get<Numbers>();
  return std::nullopt;
}

Json as_json(const Document& document, std::string& arrays) {
  Json json;
  JsonWriter writer(json, arrays);
  read_fields(document, writer);
  return json;
}

Document document_from(const Json& json, std::string_view arrays) {
  Document document;
  JsonReader reader(json, arrays);
  try {
    Fields(reader).visit(document);
  } catch (const Error& error) {
    throw Error("its part '{}' is damaged: {}", reader.where(), error.what());
  }
  return document;
}

}  // namespace pinion
