#include "lwsw/runtime/learner.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <utility>

namespace lwsw {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds kHandOverPeriod{100};
/// Making snapshots gets at most one part in this many of the thread's time.
constexpr int kHandOverDuty = 5;
/// Samples gather for this long, since a wake-up costs more than learning one.
constexpr milliseconds kGathering{4};
constexpr double kProbationSeconds = 0.5;

Motion motion_of(const double* row, std::size_t joints) {
  return {row + 1, row + 1 + joints, row + 1 + 2 * joints};
}

const double* effort_of(const double* row, std::size_t joints) { return row + 1 + 3 * joints; }

void require_settings_for_any_joints(const LearnerSettings& settings) {
  const auto dynamics = make_parameters<DynamicsParameters>(settings.dynamics);
  const auto convention = make_parameters<CommandConvention>(settings.convention);
  if (std::max({convention.command_scale.size(), convention.effort_limit.size(),
                dynamics.joint_types.size()}) > 1) {
    throw std::invalid_argument("settings for each joint need `joints`, to fix their order");
  }
  convention.check(1);
}

}  // namespace

Learner::Learner(LearnerSettings settings, std::shared_ptr<HandOver<ServedModel>> served)
    : settings_(std::move(settings)),
      served_(std::move(served)),
      intake_(Stream({}, settings_.separate_torque)) {
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), "lwsw_learn");
  // A batch thread gets its full share of the processor, but never preempts those that answer.
  const sched_param priority{};
  pthread_setschedparam(thread_.native_handle(), SCHED_BATCH, &priority);
}

void Learner::stop() {
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

void Learner::set_listener(ResidualListener listener) {
  const std::lock_guard lock(mutex_);
  residuals_.listener = std::move(listener);
}

std::unique_ptr<InverseDynamics> Learner::new_model(const std::vector<std::string>& joints) const {
  return std::make_unique<InverseDynamics>(
      joints, make_parameters<DynamicsParameters>(settings_.dynamics),
      make_parameters<CommandConvention>(settings_.convention));
}

std::vector<std::string> Learner::pinned_joints() const {
  const StreamCounts counts = intake_.report().counts;
  const bool of_another_robot =
      counts.samples == 0 && counts.drops_by_name().count("other_joints") > 0;
  return model_ && !of_another_robot ? model_->record().joints : settings_.stream.joints;
}

void Learner::replace(std::string_view bytes, const std::function<void(const std::string&)>& keep) {
  std::unique_ptr<InverseDynamics> model;
  if (!bytes.empty()) {
    model = InverseDynamics::from_bytes(bytes);
    model->resume_with(settings_.dynamics, settings_.convention);
  }
  const std::lock_guard lock(mutex_);
  const std::vector<std::string> joints = pinned_joints();
  if (model) {
    require_same_joints(joints, model->record().joints);
  } else if (!joints.empty()) {
    model = new_model(joints);
  } else {
    require_settings_for_any_joints(settings_);
  }
  Stream stream(settings_.stream, settings_.separate_torque,
                model ? model->record().joints : joints);
  if (model_ && model_->record().n_samples > 0) keep(model_->to_bytes());
  model_ = std::move(model);
  intake_.replace(std::move(stream));
  probation_.reset();
  contradiction_.clear();
  error_.clear();
  residuals_.forget();
  hand_over();
  if (settings_.check_loaded_model && latest_.ready()) probation_.emplace();
}

std::string Learner::to_bytes() {
  const std::lock_guard lock(mutex_);
  return model_ && model_->record().n_samples > 0 ? model_->to_bytes() : "";
}

LearnerReport Learner::report() const {
  const std::lock_guard lock(mutex_);
  LearnerReport report{
      intake_.report(), {}, {}, residuals_.recent_error(), contradiction_ + error_};
  if (model_) {
    report.record = model_->record();
    report.n_models = model_->engine().n_models();
  }
  return report;
}

void Learner::run() {
  std::vector<double> rows;
  for (bool last = false; !last;) {
    intake_.wait_blocking(kHandOverPeriod);
    // Also lets other threads have the mutex when the queue never empties.
    std::this_thread::sleep_for(kGathering);
    last = stopping_;
    const std::lock_guard lock(mutex_);
    intake_.take(rows);
    try {
      work(rows);
    } catch (const std::exception& error) {
      error_ = error.what();
    }
  }
}

void Learner::work(const std::vector<double>& rows) {
  if (!model_) {
    if (rows.empty()) return;
    model_ = new_model(intake_.report().joints);
  }
  const std::size_t joints = model_->record().joints.size();
  const auto hand_over_if_due = [this] {
    const bool changed =
        !latest_.snapshot || latest_.snapshot->record.n_samples != model_->record().n_samples;
    if (changed && Clock::now() >= next_hand_over_) hand_over();
  };
  for (std::size_t start = 0; start < rows.size(); start += Sampler::row_width(joints)) {
    const double* row = rows.data() + start;
    if (latest_.ready()) {
      residuals_.observe(*latest_.snapshot, row[0], motion_of(row, joints), effort_of(row, joints));
    }
    probation_ ? examine(row) : learn(row);
    hand_over_if_due();
  }
  hand_over_if_due();
}

void Learner::examine(const double* row) {
  const std::size_t joints = model_->record().joints.size();
  const std::size_t width = Sampler::row_width(joints);
  std::vector<double>& held = probation_->rows;
  if (!held.empty()) {
    probation_->seconds +=
        std::clamp(row[0] - held[held.size() - width], Track::kShortestStep, Track::kLongestStep);
  }
  held.insert(held.end(), row, row + width);
  probation_->agreement.add(*latest_.snapshot, motion_of(row, joints), effort_of(row, joints));
  if (probation_->seconds < kProbationSeconds) return;

  const Probation ended = *std::exchange(probation_, std::nullopt);
  const std::string contradiction = ended.agreement.contradiction(model_->record());
  const bool confirmed = contradiction.empty() && ended.agreement.confirmed();
  if (!confirmed) probation_.emplace();
  // Once contradicted, a model needs more than a stretch with no telling.
  if (confirmed || !contradiction.empty()) contradiction_ = contradiction;
  if (latest_.doubted == contradiction_.empty()) hand_over();
  if (!contradiction_.empty()) return;
  for (std::size_t start = 0; start < ended.rows.size(); start += width) learn(&ended.rows[start]);
}

void Learner::learn(const double* row) {
  if (!learning_) return;
  const std::size_t joints = model_->record().joints.size();
  const Motion motion = motion_of(row, joints);
  model_->update({row, 1, 1}, {motion.position, 1, joints}, {motion.velocity, 1, joints},
                 {motion.acceleration, 1, joints}, {effort_of(row, joints), 1, joints});
  error_.clear();
}

void Learner::hand_over() {
  const Clock::time_point start = Clock::now();
  latest_ = {model_ ? model_->snapshot() : nullptr, latest_.version + 1, !contradiction_.empty()};
  served_->write_blocking(latest_);
  next_hand_over_ =
      start + std::max<Clock::duration>(kHandOverPeriod, kHandOverDuty * (Clock::now() - start));
}

}  // namespace lwsw
