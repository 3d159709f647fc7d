# The learner's state, twice a second.
std_msgs/Header header
string[] joints           # the model's order; empty until they are known
string model              # lwsw, lwpr or switching
bool ready                # whether ~/predict gives efforts
bool learning             # whether samples have been learnt in the last two seconds
string problem            # if not, why, with the remedy

uint64 model_version
uint64 n_samples          # learnt over the model's whole life
uint64[] n_models         # local models per joint
float64[] recent_error    # RMS per joint over the last two seconds, before learning

uint64 messages           # joint states received since the start, load or reset
string[] drop_reasons     # what was not learnt from, and how many of each
uint64[] drop_counts

string target             # measured or commanded
string target_source      # topic and field
string effort_unit
string gravity            # who adds it: robot, controller or unknown
bool is_command           # whether the command convention is known

string checkpoint_path
