#pragma once

#include "rig/framework/document/document.h"
#include "rig/framework/document/fields.h"

// The fields of a document, under the names that they are saved by.
namespace pinion {

void fields(Document& document, Fields& f);
void fields(Clip& clip, Fields& f);
void fields(AnyFeature& any, Fields& f);
// What all kinds have. A kind's own list starts by calling this.
void fields(Feature& feature, Fields& f);

// Throws, naming the item, if the document could not safely be built. Files are validated as they are read.
void validate(const Document& document);

}  // namespace pinion
