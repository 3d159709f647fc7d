#include "topic_reader.hpp"

#include <rcutils/time.h>

#include <algorithm>

namespace lwsw::ros {
namespace {

/// Messages that may wait in the middleware.
constexpr std::size_t kDepth = 4000;
constexpr std::size_t kMostPublishers = 64;

}  // namespace

void TopicReader::close() {
  if (node_ == nullptr) return;
  thread_.reset();
  for (Source& source : sources_) {
    ignore(rcl_subscription_fini(&source.subscription, node_));
    ignore(rmw_serialized_message_fini(&source.bytes));
  }
  node_ = nullptr;
}

void TopicReader::subscribe(Channel channel, const std::string& topic,
                            const rosidl_message_type_support_t* type, MessageLayout layout) {
  std::list<Source> added = {Source{channel, std::move(layout)}};
  rcl_subscription_options_t options = rcl_subscription_get_default_options();
  // Hears reliable and best-effort publishers alike, and never slows a driver down.
  options.qos = rmw_qos_profile_sensor_data;
  options.qos.depth = kDepth;
  check(rcl_subscription_init(&added.back().subscription, node_, type, topic.c_str(), &options),
        "subscribing to " + topic);
  check(rmw_serialized_message_init(&added.back().bytes, 4096, &options.allocator), "allocating");
  thread_.reset();
  sources_.splice(sources_.end(), added);
  thread_.emplace(
      node_, "lwsw_topics",
      [this](rcl_wait_set_t* set) {
        for (Source& source : sources_) {
          check(rcl_wait_set_add_subscription(set, &source.subscription, nullptr), "waiting");
        }
      },
      [this] { serve(); });
}

void TopicReader::serve() {
  // In order of arrival across topics, which is all that pairs a command without a stamp.
  for (std::size_t passed = 0; passed < kDepth; ++passed) {
    Source* first = nullptr;
    for (Source& source : sources_) {
      if (!source.arrival) take(source);
      if (source.arrival && (first == nullptr || source.arrival < first->arrival)) first = &source;
    }
    if (first == nullptr) return;
    const std::string_view bytes(reinterpret_cast<const char*>(first->bytes.buffer),
                                 first->bytes.buffer_length);
    const double received = static_cast<double>(*first->arrival) * 1e-9;
    first->arrival.reset();
    learner_->intake().receive(first->layout, bytes, first->channel, received);
  }
}

void TopicReader::take(Source& source) {
  rmw_message_info_t info = rmw_get_zero_initialized_message_info();
  const rcl_ret_t taken =
      rcl_take_serialized_message(&source.subscription, &source.bytes, &info, nullptr);
  if (taken == RCL_RET_SUBSCRIPTION_TAKE_FAILED) return;
  check(taken, "taking a message");
  // Not every middleware notes the time of arrival.
  if (info.received_timestamp == 0) ignore(rcutils_system_time_now(&info.received_timestamp));
  source.arrival = info.received_timestamp;
  count_lost(source, info);
}

void TopicReader::count_lost(Source& source, const rmw_message_info_t& info) {
  const std::uint64_t number = info.publication_sequence_number;
  if (number == RMW_MESSAGE_INFO_SEQUENCE_NUMBER_UNSUPPORTED) return;
  if (source.last_numbers.size() > kMostPublishers) source.last_numbers.clear();
  std::array<std::uint8_t, RMW_GID_STORAGE_SIZE> publisher{};
  std::copy_n(info.publisher_gid.data, publisher.size(), publisher.data());
  std::uint64_t& last = source.last_numbers[publisher];
  if (last != 0 && number > last + 1) learner_->intake().note_lost(number - last - 1);
  last = number;
}

}  // namespace lwsw::ros
