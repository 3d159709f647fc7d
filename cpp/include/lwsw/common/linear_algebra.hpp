#pragma once

#include <cstddef>
#include <new>
#include <vector>

/// Dense symmetric algebra. Sizes and row lengths are multiples of kLanes: pad with `padded`.
namespace lwsw {

/// Starts storage on a cache line, so that no vector load straddles two.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  LineAllocator() = default;
  template <class U>
  explicit LineAllocator(const LineAllocator<U>& /*other*/) noexcept {}
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kLine));
  }
  void deallocate(T* storage, std::size_t /*count*/) noexcept { ::operator delete(storage, kLine); }
  bool operator==(const LineAllocator& /*other*/) const noexcept { return true; }
  bool operator!=(const LineAllocator& /*other*/) const noexcept { return false; }
};

using AlignedValues = std::vector<double, LineAllocator<double>>;

/// A square matrix, row-major. Of a symmetric one, only the lower triangle is kept up to date.
struct Square {
  explicit Square(std::size_t rows = 0) : size(rows), values(rows * rows) {}
  double* operator[](std::size_t row) noexcept { return values.data() + row * size; }
  const double* operator[](std::size_t row) const noexcept { return values.data() + row * size; }

  std::size_t size;
  AlignedValues values;
};

/// gram += factor * A A', where A has `gram.size` rows of `length`.
void add_gram(Square& gram, const double* rows, std::size_t length, double factor = 1);

/// Replaces a positive definite matrix by its lower Cholesky factor L. A pivot that rounding has
/// wiped out is given a small positive value.
void factorise(Square& matrix);

/// Replaces `vector` by inverse(L) * vector.
void solve_lower(const Square& factor, double* vector);
/// Replaces `vector` by inverse(L') * vector.
void solve_upper(const Square& factor, double* vector);

/// The upper triangular U = inverse(L'), for which U U' is the inverse of L L'.
Square inverse_root(const Square& factor);
/// U U', for an upper triangular U.
Square from_root(const Square& root);

}  // namespace lwsw
