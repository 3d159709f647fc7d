#include "lwsw/lwpr/field_table.hpp"

#include <algorithm>

namespace lwsw::lwpr {
namespace {

/// Grows by an eighth, since doubling would leave up to half of the memory unused.
void extend(Block& block, std::size_t count) {
  const std::size_t size = block.size() + count;
  if (size > block.capacity()) block.reserve(size + size / 8);
  block.resize(size);
}

LWSW_VECTORISED void pack(const double* metric, std::size_t width, double* packed) noexcept {
  for (std::size_t column = 0; column < width; column += kLanes) {
    for (std::size_t row = 0; row < column + kLanes; ++row, packed += kLanes) {
      store(packed, (row < column ? 2.0 : 1.0) * load(metric + row * width + column));
    }
  }
}

void carry(Archive& archive, double* values, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    archive(values[i]);
    archive.require(std::isfinite(values[i]), "a field holds a number that is not finite");
  }
}

/// Carries `rows` padded rows without their padding.
void carry_rows(Archive& archive, double* values, std::size_t rows, std::size_t n_in) {
  for (std::size_t row = 0; row < rows; ++row) carry(archive, values + row * padded(n_in), n_in);
}

/// Carries a block that is empty, or holds `parts` of `rows` rows, each part with room for `room`.
void carry_optional(Archive& archive, Block& block, std::size_t parts, std::size_t rows,
                    std::size_t room, std::size_t n_in) {
  bool present = !block.empty();
  archive(present);
  if (!present) return;
  if (archive.loading()) block.resize(parts * room * padded(n_in));
  for (std::size_t part = 0; part < parts; ++part) {
    carry_rows(archive, &block[part * room * padded(n_in)], rows, n_in);
  }
}

void carry_field(Archive& archive, Field& field, std::size_t n_in, bool dense) {
  const Layout layout{padded(n_in)};
  archive(field.projections);
  archive.require(field.projections >= 1 && field.projections <= n_in,
                  "a field has an impossible number of projections");
  if (archive.loading()) field.state.resize(layout.projection(field.projections));
  carry(archive, field.state.data(), kFieldScalars);
  carry_rows(archive, &field.state[Layout::mean()], dense ? 2 : 3, n_in);
  for (std::size_t j = 0; j < field.projections; ++j) {
    carry(archive, &field.state[layout.projection(j)], kLoadingScale + 1);
    carry_rows(archive, &field.state[layout.direction_sum(j)], 2, n_in);
  }
  carry_optional(archive, field.pinned, field.projections, 2, 2, n_in);
  carry_optional(archive, field.matrices, 3, n_in, layout.width, n_in);
  archive.require(field.matrices.empty() != dense, "a field's metric is of the wrong kind");
  carry_optional(archive, field.adaptation, 2, dense ? n_in : 1, dense ? layout.width : 1, n_in);
}

}  // namespace

FieldTable::FieldTable(const Settings& settings) : n_in(settings.n_in), layout{settings.width} {
  choose_shape(settings.dense);
}

void FieldTable::choose_shape(bool is_dense) {
  dense = is_dense;
  shape_size = layout.width + (dense ? layout.width * (layout.width + kLanes) / 2 : layout.width);
}

double FieldTable::trace(std::size_t index) const noexcept {
  const double* factor = shape(index) + layout.width;
  if (!dense) return dot(factor, factor, n_in);
  double total = 0;
  for (std::size_t i = 0; i < n_in; ++i) total += fields[index].matrices[i * (layout.width + 1)];
  return total;
}

std::size_t FieldTable::append(Field field, const double* centre) {
  const std::size_t index = size();
  extend(shapes, shape_size);
  extend(slopes, layout.width);
  std::copy_n(centre, n_in, shape(index));
  offsets.push_back(field.state[kMeanTarget]);
  trusted.push_back(field.state[kTrusted] != 0 ? 1 : 0);
  fields.push_back(std::move(field));
  return index;
}

void FieldTable::set_metric(std::size_t index, const std::vector<double>& metric,
                            const std::vector<double>& factor,
                            const std::vector<double>& step_sizes) {
  Field& field = fields[index];
  const std::size_t width = layout.width;
  if (dense) field.matrices.resize(3 * width * width);
  for (std::size_t i = 0; i < n_in; ++i) {
    const std::size_t diagonal = i * (n_in + 1);
    if (dense) {
      std::copy_n(&metric[i * n_in], n_in, &field.matrices[i * width]);
      std::copy_n(&factor[diagonal], n_in - i, &field.matrices[(width + i) * width + i]);
      std::copy_n(&step_sizes[i * n_in], n_in, &field.matrices[(2 * width + i) * width]);
    } else {
      // From D, which is what answers queries: a file's M may be rounded differently.
      shape(index)[width + i] = std::copysign(std::sqrt(metric[diagonal]), factor[diagonal]);
      field.state[layout.step_sizes() + i] = step_sizes[diagonal];
    }
  }
  if (dense) pack_metric(index);
}

void FieldTable::add(const Settings& settings, const double* centre, double target) {
  const std::size_t index =
      append(Field(settings, centre, target, settings.first_projections), centre);
  set_metric(index, settings.metric, settings.factor, settings.step_sizes);
}

void FieldTable::add_like(const Settings& settings, const double* centre, std::size_t model) {
  const Field& source = fields[model];
  Field field(settings, centre, source.state[kMeanTarget], source.projections);
  field.matrices = source.matrices;
  std::copy_n(&source.state[layout.step_sizes()], n_in, &field.state[layout.step_sizes()]);
  const std::size_t index = append(std::move(field), centre);
  std::copy_n(shape(model) + layout.width, shape_size - layout.width, shape(index) + layout.width);
}

void FieldTable::remove(std::size_t index) {
  const std::size_t last = size() - 1;
  if (index != last) {
    std::copy_n(shape(last), shape_size, shape(index));
    std::copy_n(slope(last), layout.width, slope(index));
    offsets[index] = offsets[last];
    trusted[index] = trusted[last];
    fields[index] = std::move(fields[last]);
  }
  shapes.resize(last * shape_size);
  slopes.resize(last * layout.width);
  offsets.pop_back();
  trusted.pop_back();
  fields.pop_back();
}

void FieldTable::pack_metric(std::size_t index) noexcept {
  pack(fields[index].matrices.data(), layout.width, shape(index) + layout.width);
}

void FieldTable::make_dense(const Settings& settings) {
  FieldTable converted(settings);
  converted.choose_shape(true);
  for (std::size_t index = 0; index < size(); ++index) {
    converted.add(settings, record(settings, index));
  }
  *this = std::move(converted);
}

void FieldTable::serialize(Archive& archive) {
  bool is_dense = dense;
  std::size_t count = size();
  archive(is_dense, count);
  archive.require(is_dense || !dense, "its metrics do not fit its parameters");
  if (archive.loading()) choose_shape(is_dense);
  const std::vector<double> origin(n_in);
  for (std::size_t index = 0; index < count; ++index) {
    Field loaded;
    carry_field(archive, archive.loading() ? loaded : fields[index], n_in, dense);
    if (archive.loading()) append(std::move(loaded), origin.data());
    carry_rows(archive, shape(index), dense ? 1 : 2, n_in);
    if (archive.loading() && dense) pack_metric(index);
    // Derived, but rounding would differ: a loaded model answers exactly as the saved one did.
    carry_rows(archive, slope(index), 1, n_in);
    carry(archive, &offsets[index], 1);
  }
}

}  // namespace lwsw::lwpr
