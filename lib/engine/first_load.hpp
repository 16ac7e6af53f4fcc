#pragma once

#include "engine/change_writer.hpp"
#include "engine/survey.hpp"

namespace gmsync {

/// Reads on one thread while it writes by the bulk path on this one. If the source may have more after this page,
/// it returns the key of the last row.
std::optional<std::vector<std::string>> load_rows(const SourceRows& source, const std::optional<Page>& page,
                                                  const Layout& layout, Survey& survey, ChangeWriter& writer,
                                                  const Workspace& workspace);

}  // namespace gmsync
