#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

/// A file of doubles: rows of time, then all positions, velocities, accelerations and efforts.
class Samples {
 public:
  enum Signal : std::size_t { kPosition, kVelocity, kAcceleration, kEffort };

  Samples(const char* path, std::size_t joints)
      : joints_(joints), values_(std::filesystem::file_size(path) / sizeof(double)) {
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(values_.data()), values_.size() * sizeof(double));
  }

  std::size_t joints() const { return joints_; }
  std::size_t count() const { return values_.size() / (1 + 4 * joints_); }
  /// Rows past the end start again at the first.
  const double* time(std::size_t row) const { return &values_[row % count() * (1 + 4 * joints_)]; }
  const double* at(std::size_t row, Signal signal) const {
    return time(row) + 1 + signal * joints_;
  }

  void copy(std::size_t row, Signal signal, std::vector<double>& to) const {
    to.assign(at(row, signal), at(row, signal) + joints_);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (std::size_t joint = 1; joint <= joints_; ++joint) {
      names.push_back("joint" + std::to_string(joint));
    }
    return names;
  }

 private:
  std::size_t joints_;
  std::vector<double> values_;
};
