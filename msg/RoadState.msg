# Where the road is, for a follower. One for each frame, with that frame's stamp.
# Every sign is positive where the follower should move or turn left. What is unknown is NaN.
std_msgs/Header header    # frame_id is the pose's frame

bool valid                # false: do not steer by the five fields in metres and radians
string reason             # why not; empty when valid
float32 lateral_offset    # m from the drone to the centre line, across the road
float32 heading_error     # rad from the drone's heading to the road's
float32 width             # m
float32 curvature         # 1/m
float32 reach             # m of centre line known ahead of the drone

# Only while the frame cannot be placed on the ground, as with no pose: the same in image terms,
# from the middle of the image's bottom edge, heading up. The unit is the image's width.
bool image_valid
float32 image_offset
float32 image_heading_error
float32 image_width
float32 image_curvature

float32 confidence        # 0 to 1, of whichever is valid; else 0
