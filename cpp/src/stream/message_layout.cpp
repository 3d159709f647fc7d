#include "lwsw/stream/message_layout.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace lwsw {
namespace {

using Type = MessageField::Type;
using Role = MessageField::Role;

template <class Number>
double number_at(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<double>(number);
}

struct NumberFormat {
  std::size_t size;
  double (*read)(const char*);
};

template <class... Numbers>
constexpr std::array kFormatsOf = {NumberFormat{sizeof(Numbers), number_at<Numbers>}...};

NumberFormat format_of(Type type) {
  return kFormatsOf<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                    std::uint32_t, std::int64_t, std::uint64_t, float, double>
      .at(static_cast<std::size_t>(type) - static_cast<std::size_t>(Type::kInt8));
}

class Decoder {
 public:
  Decoder(std::string_view bytes, bool cdr, JointMessage& message)
      : bytes_(bytes), cdr_(cdr), message_(message) {}

  bool read(const std::vector<MessageField>& fields) {
    return std::all_of(fields.begin(), fields.end(),
                       [this](const MessageField& field) { return read(field); });
  }

  std::size_t names() const { return names_; }

 private:
  /// The next `count` items of `size` bytes, or null if the message ends first.
  const char* take(std::size_t size, std::size_t count) {
    if (cdr_ && count > 0) offset_ = (offset_ + size - 1) & ~(size - 1);
    if (offset_ > bytes_.size() || size * count > bytes_.size() - offset_) return nullptr;
    offset_ += size * count;
    return bytes_.data() + offset_ - size * count;
  }

  bool read_length(std::size_t& length) {
    const char* bytes = take(4, 1);
    if (bytes != nullptr) length = static_cast<std::size_t>(number_at<std::uint32_t>(bytes));
    return bytes != nullptr && length <= bytes_.size();
  }

  bool read(const MessageField& field) {
    auto count = static_cast<std::size_t>(field.count);
    if (field.count == MessageField::kSequence && !read_length(count)) return false;
    if (field.type != Type::kMessage && field.type != Type::kString) {
      return read_numbers(field, count);
    }
    for (std::size_t item = 0; item < count; ++item) {
      const std::size_t start = offset_;
      if (!(field.type == Type::kString ? read_string(field.role) : read(field.members))) {
        return false;
      }
      if (offset_ == start) break;  // Empty items: counting through them would only burn time.
    }
    return true;
  }

  bool read_string(Role role) {
    std::size_t length = 0;
    const char* text = read_length(length) ? take(1, length) : nullptr;
    if (text == nullptr || names_ == MessageLayout::kMostEntries) return false;
    if (role != Role::kName) return true;
    if (names_ == message_.names.size()) message_.names.emplace_back();
    message_.names[names_++].assign(text, strnlen(text, length));
    return true;
  }

  bool read_numbers(const MessageField& field, std::size_t count) {
    const NumberFormat format = format_of(field.type);
    const char* bytes = take(format.size, count);
    if (bytes == nullptr) return false;
    if (field.role == Role::kNone || count == 0) return true;
    if (field.role == Role::kSeconds || field.role == Role::kNanoseconds) {
      message_.stamp += format.read(bytes) * (field.role == Role::kSeconds ? 1 : 1e-9);
      return true;
    }
    std::vector<double>& values = field.role == Role::kPosition   ? message_.position
                                  : field.role == Role::kVelocity ? message_.velocity
                                                                  : message_.effort;
    if (values.size() + count > MessageLayout::kMostEntries) return false;
    for (std::size_t i = 0; i < count; ++i) values.push_back(format.read(bytes + i * format.size));
    return true;
  }

  std::string_view bytes_;
  bool cdr_;
  JointMessage& message_;
  std::size_t offset_ = 0;
  std::size_t names_ = 0;
};

}  // namespace

bool MessageLayout::decode(std::string_view bytes, JointMessage& message) const {
  if (cdr) {
    if (bytes.size() < 4 || bytes[0] != 0 || bytes[1] != 1) return false;
    bytes.remove_prefix(4);
  }
  message.stamp = 0;
  message.position.clear();
  message.velocity.clear();
  message.effort.clear();
  Decoder decoder(bytes, cdr, message);
  const bool fits = decoder.read(fields);
  message.names.resize(decoder.names());
  return fits;
}

}  // namespace lwsw
