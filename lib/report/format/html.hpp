#pragma once

#include "report/format/grid.hpp"

// These make the pages that are forwarded to customers, which load nothing.
namespace gmsync::html {

std::string escaped(std::string_view text);
/// Escapes `text`.
std::string element(std::string_view tag, std::string_view style_class, std::string_view text);
/// Takes `markup` as it is.
std::string block(std::string_view tag, std::string_view style_class, std::string_view markup);

/// On a phone, a table of over four columns becomes a list of cards.
std::string table(const Grid& grid);

/// Begins with the title as its heading. `own_style` adds to the style that all pages share.
std::string page(std::string_view title, std::string_view own_style, std::string_view body);

}  // namespace gmsync::html
