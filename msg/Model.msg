# What prediction needs, for a predictor elsewhere.
uint64 version
bool doubted  # the robot contradicts the model, so that nothing it says is trusted
uint8[] data  # for lwsw::Predictor::receive_blocking
