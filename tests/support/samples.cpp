#include "tests/support/fixtures.h"

// A unit of its own, so that only this is compiled again in another checkout.
pinion::FilePath pinion::test::sample_path(const std::string& name) { return FilePath(PINION_SAMPLES) / name; }
