#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/place.hpp"
#include "config/settings.hpp"

namespace gmsync {

/// An empty variable counts as unset.
std::optional<std::string> variable(const Surroundings& surroundings, const std::string& name);

/// A relative path counts as unset too, as the XDG specification asks.
std::optional<std::filesystem::path> directory_variable(const Surroundings& surroundings, const std::string& name);

/// Of a flag or a variable, whose paths start in the working directory.
Place place_of_flag(std::string name, const Surroundings& surroundings);

}  // namespace gmsync
