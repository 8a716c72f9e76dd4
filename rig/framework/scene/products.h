#pragma once

#include "rig/framework/document/items.h"

namespace pinion {

// What features leave in a scene besides nodes, meshes and clips, such as a coat's feathers or a planned walk.
class Products {
 public:
  template <class Product>
  void add(const Id& feature, std::shared_ptr<const Product> product) {
    entries_.push_back({&kTag<Product>, feature, std::move(product)});
  }
  template <class Product>
  void remove(const Id& feature) {
    std::erase_if(entries_,
                  [&](const Entry& entry) { return entry.tag == &kTag<Product> && entry.feature == feature; });
  }
  void merge(const Products& other) { append(entries_, other.entries_); }

  template <class Product>
  std::vector<std::shared_ptr<const Product>> all() const {
    std::vector<std::shared_ptr<const Product>> found;
    for (const Entry& entry : entries_) {
      if (entry.tag == &kTag<Product>) found.push_back(std::static_pointer_cast<const Product>(entry.product));
    }
    return found;
  }
  // Null if the feature left none.
  template <class Product>
  std::shared_ptr<const Product> of(const Id& feature) const {
    for (const Entry& entry : entries_) {
      if (entry.tag == &kTag<Product> && entry.feature == feature)
        return std::static_pointer_cast<const Product>(entry.product);
    }
    return nullptr;
  }

 private:
  // Its address tells the types apart, and unlike typeid needs no definition of them.
  template <class Product>
  static constexpr char kTag = 0;

  struct Entry {
    const char* tag;
    Id feature;
    std::shared_ptr<const void> product;
  };
  std::vector<Entry> entries_;
};

}  // namespace pinion
