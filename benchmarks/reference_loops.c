/* Calls a function of the reference library once for each row, so that its timings hold no Python.
   Every call writes to the same scratch space. */
#include <stddef.h>

typedef void Query(void* model, const double* x, double cutoff, double*, double*, double*);
typedef int Update(void* model, const double* x, const double* y, double* fit, double* activation);

void query_rows(Query* query, void* model, const double* x, size_t rows, size_t n_in, double cutoff,
                double* first, double* second, double* third) {
  for (size_t row = 0; row < rows; ++row) query(model, x + row * n_in, cutoff, first, second, third);
}

void update_rows(Update* update, void* model, const double* x, const double* y, size_t rows,
                 size_t n_in, size_t n_out, double* fit) {
  for (size_t row = 0; row < rows; ++row) update(model, x + row * n_in, y + row * n_out, fit, NULL);
}
