# The segmenter's parameters, at their defaults. Copy this file, uncomment what you change, and
# pass it as params_file:=FILE. It is written by scripts/write_reference.py.
/**/roadseg:
  ros__parameters:
    ## A model's path, the name of a shipped or saved model, or empty.
    # model: "general"

    ## Resume the edits that earlier runs made to this model.
    # resume: true

    ## Which colour topic to read. auto takes raw if it has a publisher, else compressed. (auto, raw, compressed)
    # transport: "auto"

    ## The QoS of the image subscriptions. auto follows the publishers. (auto, reliable, best_effort)
    # reliability: "auto"

    ## Configure and activate without a lifecycle manager.
    autostart: true

    ## How many threads OpenCV may use. (1 to 64)
    # threads: 1

    ## mono8 runs from 0 to 255, and 32FC1 from 0 to 1. (mono8, 32FC1)
    # probability_encoding: "mono8"

    ## How the overlay shows the result. (tint, cutout, outline, probability)
    # overlay_style: "tint"

    ## Shrink a wider overlay to this, for a radio link. 0: never. (0 to 8192)
    # overlay_width: 0

    ## The most overlays a second. 0: no limit. (0 to 240)
    # overlay_rate: 0.0

    ## Take a sample at each click on the ~/click_* topics.
    # clicks: false

    ## A click's square, as a share of the frame's longer side. (0.002 to 0.5)
    # click_size: 0.03

    ## The target that clicks teach.
    # click_target: "road"

    ## Seconds by which a thermal or depth stamp may differ from the colour's. (0 to 10)
    # sensor_tolerance: 0.12

    ## Seconds that a frame may wait for its thermal or depth. (0 to 5)
    # sensor_wait: 0.03

    ## Maps thermal pixels to colour pixels, row by row. Zeros: the same field of view. (9 numbers)
    # thermal_homography: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]

    ## Maps depth pixels to colour pixels, row by row. Zeros: the same field of view. (9 numbers)
    # depth_homography: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]

    ## How the samples become a mask. (adaptive, hs, neural)
    # method: "adaptive"

    ## The probability above which a pixel is in the mask. (0.02 to 0.98)
    # threshold: 0.5

    ## How far a surface may differ from a sample. (0.5 to 3)
    # tolerance: 1.0

    ## How much a pixel's wide surroundings count. (0 to 2)
    # context: 1.0

    ## How much the frame before counts. (0 to 0.9)
    # steadiness: 0.6

    ## The paper's M: histogram bins for hue. (2 to 256)
    # hue_bins: 100

    ## The paper's N: histogram bins for saturation. (2 to 256)
    # saturation_bins: 80

    ## The paper's beta: larger keeps more pixels. (0 to 3)
    # beta: 0.65

    ## The least that the beta threshold may be. (0.001 to 1)
    # floor: 0.02

    ## The Gaussian's sigma, as a share of the longer side. (0 to 0.1)
    # blur: 0.01

    ## The side of the growth window, in working pixels. (3 to 31)
    # growth_window: 5

    ## How many times the mask is grown. (0 to 20)
    # growth_rounds: 1

    ## Patches a frame: 300 is fast, 768 is fine. (48 to 1200)
    # tokens: 300
