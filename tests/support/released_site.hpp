#pragma once

#include "support/site.hpp"

namespace support {

/// Restores what the release of a stored format left in tests/fixtures: the warehouse, its descriptors, and the source
/// as it then was, at another address. The source's clock stands at 2026-05-02 08:00, a day after the last sync.
/// Returns the format's folder.
std::filesystem::path restore_release(Site& site, int format);

}  // namespace support
