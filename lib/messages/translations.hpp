#pragma once

#include <optional>
#include <string_view>

#include "model/message.hpp"

// These look into the gettext catalogs of lib/messages/zh/, which are compiled into the program.
namespace gmsync {

/// Returns the catalogs as one `.mo` file. cmake/EmbedCatalog.cmake writes its definition.
std::string_view compiled_chinese_catalog();

/// The context is a message's code, or tells two meanings of one English text apart. It is empty for most texts.
std::optional<std::string_view> find_chinese(std::string_view context, std::string_view english);

/// The catalog has an entry for every message, and so serves as the list of codes. Returns null for an unknown code.
const MessageText* find_message_text(std::string_view code);

}  // namespace gmsync
