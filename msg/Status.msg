# One for each segmented frame, with that frame's header.
std_msgs/Header header

bool trusted          # false: do not steer by this frame's mask
string reason         # why not; empty when trusted
float32 familiarity   # 0 to 1: how much the scene resembles the samples
float32 road_share    # 0 to 1: the share of the frame on the model's first target
uint64 revision       # of the model that made this result
