#include "lwsw/dynamics/snapshot.hpp"

#include "lwsw/common/model_file.hpp"
#include "lwsw/common/rows.hpp"

namespace lwsw {

void ModelRecord::check() const {
  require_joints(joints);
  convention.check(joints.size());
}

void ModelRecord::serialize(Archive& archive) {
  archive(joints, model, n_samples, duration, peak_effort);
  lwsw::serialize(archive, convention.declare());
  archive.require(peak_effort.size() == joints.size(), "its effort limits do not fit its joints");
  archive.require(all_usable(peak_effort.data(), peak_effort.size()), "an effort is not finite");
  check();
}

void Snapshot::serialize(Archive& archive) {
  archive(record);
  if (archive.loading()) {
    const std::vector<JointType> types(record.joints.size(), JointType::kUnknown);
    function = make_torque_model(record.model, types)->function();
  }
  archive(*function);
}

std::string Snapshot::to_bytes() const {
  // Saving only reads.
  return encode_model(kKind, [this](Archive& archive) { archive(const_cast<Snapshot&>(*this)); });
}

}  // namespace lwsw
