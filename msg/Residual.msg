# Measured minus predicted torque, by a model that has not yet learnt the sample.
std_msgs/Header header  # the sample's time, which trails the newest joint state by the filter's delay
string[] name
float64[] effort        # in the target's own terms
float64[] std           # of the prediction
float64 trust
