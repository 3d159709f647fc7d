#include "schedule.hpp"

#include <algorithm>
#include <mutex>
#include <optional>

#include "scan.hpp"

namespace lwsw::lwpr {
namespace {

/// Rough costs in nanoseconds.
constexpr double kWorthWaking = 200e3;
constexpr double kTurn = 400e3;
constexpr double kLearningEffort = 4;

double prediction_cost(const std::vector<Output>& outputs) {
  double cost = 0;
  for (const Output& output : outputs) {
    const FieldTable& table = output.table;
    cost +=
        50 + static_cast<double>(table.size()) * (1 + 0.1 * static_cast<double>(table.shape_size));
  }
  return cost;
}

std::size_t threads_for(const Settings& settings, double cost) {
  return cost < kWorthWaking ? 1 : thread_count(static_cast<std::size_t>(settings.given.threads));
}

/// Hands out the outputs in turns of some rows, always the free one that is furthest behind, so
/// that seven outputs keep two threads equally busy.
class Rota {
 public:
  struct Turn {
    std::size_t output;
    std::size_t begin;
    std::size_t end;
  };

  Rota(std::size_t outputs, std::size_t rows, std::size_t turn)
      : next_row_(outputs, 0), rows_(rows), turn_(turn) {}

  std::optional<Turn> after(const std::optional<Turn>& done) {
    const std::lock_guard lock(mutex_);
    if (done) next_row_[done->output] = done->end;
    const auto behind = std::min_element(next_row_.begin(), next_row_.end());
    const std::size_t begin = *behind;
    if (begin == rows_) return std::nullopt;
    *behind = rows_;  // Nothing to hand out while it is taken.
    return Turn{static_cast<std::size_t>(behind - next_row_.begin()), begin,
                std::min(begin + turn_, rows_)};
  }

 private:
  std::mutex mutex_;
  std::vector<std::size_t> next_row_;
  std::size_t rows_;
  std::size_t turn_;
};

}  // namespace

void teach(const Settings& settings, const std::vector<Output>& outputs, std::size_t rows,
           const Lesson& lesson) {
  const std::size_t n_out = outputs.size();
  const double row_cost = kLearningEffort * prediction_cost(outputs);
  const std::size_t threads = threads_for(settings, row_cost * static_cast<double>(rows));
  const auto one_by_one = [&](Crew* crew) {
    // Back and forth, so that each call starts with the outputs that the cache still holds.
    thread_local bool backwards = false;
    backwards = !backwards;
    for (std::size_t k = 0; k < n_out; ++k) lesson(backwards ? n_out - 1 - k : k, 0, rows, crew);
  };
  const std::size_t slices = outputs[0].table.size() / kSlice;
  if (std::min(threads, slices) > n_out) {
    Crew::assemble(std::min(threads, slices), [&](Crew& crew) { one_by_one(&crew); });
  } else if (std::min(threads, n_out) > 1) {
    const auto turn = static_cast<std::size_t>(kTurn * static_cast<double>(n_out) / row_cost);
    Rota rota(n_out, rows, std::min(turn, rows / 4) + 1);
    parallel_for(std::min(threads, n_out), threads, [&](std::size_t) {
      for (auto next = rota.after({}); next; next = rota.after(next)) {
        lesson(next->output, next->begin, next->end, nullptr);
      }
    });
  } else {
    one_by_one(nullptr);
  }
}

void spread_rows(const Settings& settings, const std::vector<Output>& outputs, std::size_t rows,
                 double effort, const std::function<void(std::size_t, std::size_t)>& work) {
  if (rows == 1) return work(0, 1);
  const double row_cost = effort * prediction_cost(outputs);
  const std::size_t threads = threads_for(settings, row_cost * static_cast<double>(rows));
  // Enough rows at once that an output's fields are fetched from memory once for all of them.
  const auto wanted = std::max<std::size_t>(32, static_cast<std::size_t>(kTurn / 4 / row_cost));
  const std::size_t step = std::min(wanted, threads > 1 ? rows / (4 * threads) + 1 : wanted);
  const auto work_on = [&](std::size_t part) {
    work(part * step, std::min(rows, (part + 1) * step));
  };
  parallel_for((rows + step - 1) / step, threads, std::cref(work_on));
}

}  // namespace lwsw::lwpr
