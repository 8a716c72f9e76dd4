#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

enum class Person { man, woman, child };

// Dressed and rigged, with the body "body", and the materials "skin", "shirt", "trousers", "hair" and "shoes".
Document make_person(Person person);
// Five hundred of them crossing hills in the clip `crowd`, some stopping to stand.
Document make_crowd();

}  // namespace pinion
