# One sample of the model. ~/get_model gives its pixels.
uint32 id
bool positive
string target
string combine                     # union or intersection
builtin_interfaces/Time stamp      # of the frame that it was taken from
uint32 frame_width
uint32 frame_height
sensor_msgs/RegionOfInterest roi   # the region's bounding box in that frame
