#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lwsw {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(std::size_t) == 8,
              "model files are little-endian, with 64-bit sizes");

/// Bytes that are not a sound model.
class ModelFileError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Carries state to or from bytes. A class lists its members once, for both directions, in
/// `void serialize(Archive& archive) { archive(first_, second_); }`, and then checks with
/// `require` whatever its code relies on: the bytes may be anything.
class Archive {
 public:
  /// An archive that saves.
  Archive() = default;
  /// An archive that loads from `bytes`, which must outlive it.
  explicit Archive(std::string_view bytes) : unread_(bytes), loading_(true) {}

  bool loading() const noexcept { return loading_; }
  std::size_t unread() const noexcept { return unread_.size(); }
  std::string& saved() noexcept { return saved_; }

  /// Takes numbers, enums, strings, arrays, vectors and classes with `serialize`.
  template <class... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

  /// Throws ModelFileError while loading, unless `holds`.
  void require(bool holds, const char* what) const;

 private:
  template <class T>
  static constexpr bool kIsNumber =
      (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

  void carry_bytes(void* data, std::size_t size);
  /// Carries a length, refusing one that the remaining bytes cannot fill.
  std::size_t carry_length(std::size_t length, std::size_t item_size);
  void carry(bool& flag);
  void carry(std::string& text);

  template <class T>
  void carry(T& value) {
    if constexpr (kIsNumber<T>) {
      carry_bytes(&value, sizeof value);
    } else {
      value.serialize(*this);
    }
  }

  template <class T, std::size_t N>
  void carry(std::array<T, N>& items) {
    for (T& item : items) carry(item);
  }

  template <class T, class Allocator>
  void carry(std::vector<T, Allocator>& items) {
    if constexpr (kIsNumber<T>) {
      const std::size_t length = carry_length(items.size(), sizeof(T));
      if (loading_) items.resize(length);
      carry_bytes(items.data(), length * sizeof(T));
    } else {
      // Grown item by item, so that a false length cannot claim memory.
      const std::size_t length = carry_length(items.size(), 1);
      if (loading_) items.clear();
      for (std::size_t i = 0; i < length; ++i) carry(loading_ ? items.emplace_back() : items[i]);
    }
  }

  std::string saved_;
  std::string_view unread_;
  bool loading_ = false;
};

}  // namespace lwsw
