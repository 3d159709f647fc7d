#include "lwsw/lwpr/parameters.hpp"

#include "lwsw/common/thread_pool.hpp"

namespace lwsw {

Parameters LwprParameters::declare() {
  constexpr double kHuge = 1e100;
  return {
      {"norm_in", &norm_in,
       "Inputs are divided by it: one value, or one per input; 0 leaves an input out. Empty: "
       "chosen from the data, or 1 if init_D or init_M is given.",
       0, kHuge},
      {"norm_out", &norm_out,
       "Outputs are divided by it. Empty: chosen from the data if norm_in is, else 1.", 0, kHuge},
      {"init_D", &init_D,
       "Metric of a new field, in divided inputs: one value, a diagonal or a matrix. Larger makes "
       "narrower fields. Empty: 25.",
       -kHuge, kHuge},
      {"init_M", &init_M, "Instead of init_D, its upper-triangular factor.", -1e50, 1e50},
      {"init_alpha", &init_alpha,
       "Step size of metric learning: one value, a diagonal or a matrix.", 0, kHuge},
      {"kernel", &kernel, "Shape of a field's activation.", 0, 0, "", {"gaussian", "bisquare"}},
      {"update_D", &update_D, "Learn each field's metric."},
      {"diag_only", &diag_only, "Learn only the diagonal of each metric."},
      {"meta", &meta, "Adapt the step sizes of metric learning."},
      {"meta_rate", &meta_rate, "Rate of that adaptation.", 0, kHuge},
      {"penalty", &penalty, "Weight of the term that keeps fields wide.", 0, kHuge},
      {"w_gen", &w_gen, "A field is added where no activation exceeds this.", 0, 1},
      {"w_prune", &w_prune, "A field is removed where two activations exceed this; 1: never.", 0,
       kHuge},
      {"init_lambda", &init_lambda, "Forgetting factor of a new projection.", 0, 1},
      {"final_lambda", &final_lambda, "The limit that forgetting factors approach.", 0, 1},
      {"tau_lambda", &tau_lambda, "How slowly they approach it.", 0, 1},
      {"init_S2", &init_S2, "Starting value of a projection's sum of squared scores.", 1e-100,
       kHuge},
      {"add_threshold", &add_threshold,
       "A projection is added when the last one cut the error to below this fraction.", 0, kHuge},
      {"name", &name, "Free text, kept with the model."},
      {"cutoff", &cutoff, "Fields at or below this activation are left out of predictions.", 0, 1},
      {"max_fields", &max_fields, "No field is added to an output that has this many.", 1, 1e7},
      {"threads", &threads,
       "Most threads for one call; results do not depend on it. 0: one per core, at most "
       "OMP_NUM_THREADS.",
       0, kMaxThreads},
  };
}

}  // namespace lwsw
