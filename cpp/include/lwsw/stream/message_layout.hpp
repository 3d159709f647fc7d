#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lwsw/stream/joint_message.hpp"

namespace lwsw {

/// A field of a serialised message, and what the stream takes it for.
struct MessageField {
  enum class Type : std::uint8_t {
    kMessage,
    kString,
    kInt8,
    kUint8,
    kInt16,
    kUint16,
    kInt32,
    kUint32,
    kInt64,
    kUint64,
    kFloat32,
    kFloat64,
  };
  enum class Role : std::uint8_t {
    kNone,
    kSeconds,
    kNanoseconds,
    kName,
    kPosition,
    kVelocity,
    kEffort,
  };
  static constexpr std::int64_t kSequence = -1;

  Type type = Type::kMessage;
  std::int64_t count = 1;  ///< Items, or kSequence where the message says how many.
  Role role = Role::kNone;
  std::vector<MessageField> members;
};

/// Reads joints from serialised messages of one type, so that topics and bags share one decoder
/// and any type serves without being linked.
struct MessageLayout {
  /// Names or values in one message past which it is refused.
  static constexpr std::size_t kMostEntries = 4096;

  bool cdr = true;  ///< ROS 2's little-endian CDR; otherwise ROS 1's encoding.
  std::vector<MessageField> fields;

  /// Fills the stamp and arrays of `message`, reusing their memory. False if `bytes` do not fit.
  bool decode(std::string_view bytes, JointMessage& message) const;
};

}  // namespace lwsw
