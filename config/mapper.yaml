# Copy this file, describe your camera, and pass it as params_file:=FILE.
# docs/mapper-reference.md lists every parameter.
/**/road_mapper:
  ros__parameters:
    ## Degrees that a fixed camera looks down: 90 is nadir. Until this or gimbal is set, the mapper
    ## answers only in image terms.
    # mount_pitch: 45.0

    ## With a gimbal, what its attitude is relative to: body, level or world.
    # gimbal: world

    ## If the camera sends no CameraInfo: degrees from the image's left edge to its right.
    # field_of_view: 72.0

    ## Seconds by which the images' stamps are later than their exposure.
    # image_delay: 0.1

    ## The ground's z in the pose's frame. Over hills, give a range on ground_range instead.
    ground_height: 0.0
