#include "lwsw/common/archive.hpp"

#include <cstring>

namespace lwsw {

void Archive::require(bool holds, const char* what) const {
  if (loading_ && !holds) throw ModelFileError(std::string("the model is corrupt: ") + what);
}

void Archive::carry_bytes(void* data, std::size_t size) {
  if (size == 0) return;
  if (!loading_) {
    saved_.append(static_cast<const char*>(data), size);
    return;
  }
  require(size <= unread_.size(), "it ends too early");
  std::memcpy(data, unread_.data(), size);
  unread_.remove_prefix(size);
}

std::size_t Archive::carry_length(std::size_t length, std::size_t item_size) {
  carry(length);
  require(length <= unread_.size() / item_size, "an array is longer than the file");
  return length;
}

void Archive::carry(bool& flag) {
  std::uint8_t byte = !loading_ && flag ? 1 : 0;
  carry(byte);
  if (loading_) flag = byte != 0;
}

void Archive::carry(std::string& text) {
  const std::size_t length = carry_length(text.size(), 1);
  if (loading_) text.resize(length);
  carry_bytes(text.data(), length);
}

}  // namespace lwsw
