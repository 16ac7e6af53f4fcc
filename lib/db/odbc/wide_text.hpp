#pragma once

#include <string>
#include <string_view>

// ODBC's narrow text follows the locale, and its wide text, UTF-16, does not.
namespace gmsync::odbc {

std::u16string to_utf16(std::string_view utf8);

/// Half a surrogate pair becomes three bytes that are not UTF-8, so that a warehouse keeps it as a raw value.
void append_utf8(std::u16string_view wide, std::string& out);

}  // namespace gmsync::odbc
