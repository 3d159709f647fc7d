"""The containers that ROS records into.

They are scanned here, front to back, because the readers of `rosbags` need a file's index: a
crash leaves none, and that of a long ROS 1 bag does not fit in memory.
"""
