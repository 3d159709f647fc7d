#pragma once

#include <array>
#include <list>
#include <map>
#include <memory>
#include <optional>

#include "lwsw/runtime/learner.hpp"
#include "rcl_support.hpp"

namespace lwsw::ros {

/// Feeds a learner's intake from best-effort subscriptions, on a thread of its own. Messages stay
/// serialised, as they are in a bag. Close it before the node.
class TopicReader {
 public:
  TopicReader(rcl_node_t* node, std::shared_ptr<Learner> learner)
      : node_(node), learner_(std::move(learner)) {}
  ~TopicReader() { close(); }
  void close();

  /// Once for each channel, at most.
  void subscribe(Channel channel, const std::string& topic,
                 const rosidl_message_type_support_t* type, MessageLayout layout);
  std::string take_error() { return thread_ ? thread_->take_error() : ""; }

 private:
  struct Source {
    Channel channel;
    MessageLayout layout;
    rcl_subscription_t subscription = rcl_get_zero_initialized_subscription();
    rcl_serialized_message_t bytes = rmw_get_zero_initialized_serialized_message();
    std::optional<std::int64_t> arrival =
        {};  ///< Of the message in `bytes`, until it is passed on.
    std::map<std::array<std::uint8_t, RMW_GID_STORAGE_SIZE>, std::uint64_t> last_numbers = {};
  };

  void serve();
  void take(Source& source);
  void count_lost(Source& source, const rmw_message_info_t& info);

  rcl_node_t* node_;
  std::shared_ptr<Learner> learner_;
  std::list<Source> sources_;
  std::optional<WaitingThread> thread_;
};

}  // namespace lwsw::ros
