#pragma once

#include "config/json_source.hpp"
#include "model/table_spec.hpp"

namespace gmsync {

/// `base` with the keys that the text sets; `exclude` adds to the base's. Throws Fault::Usage.
TableSpec parse_descriptor(const JsonSource& source, TableSpec base);

}  // namespace gmsync
