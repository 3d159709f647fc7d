#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "lwsw/common/archive.hpp"

namespace lwsw {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::size_t kLargestModelFile = std::size_t{1} << 30U;

/// A model file's bytes: a versioned, checksummed header, then `kind`, then what `save` writes.
std::string encode_model(std::string kind, const std::function<void(Archive&)>& save);

/// Checks the header and checksum, and hands `load` the kind and the state, which it must use up.
/// Throws ModelFileError.
void decode_model(std::string_view bytes,
                  const std::function<void(const std::string& kind, Archive&)>& load);

/// The bytes of a model file, refused from its header alone if it is none, or too large.
/// Throws ModelFileError or std::system_error.
std::string read_model_file(const std::string& path);

/// Replaces `path` whole or not at all, even across a crash. Throws std::system_error.
void write_atomically(const std::string& path, std::string_view bytes);

}  // namespace lwsw
