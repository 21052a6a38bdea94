<?xml version="1.0" encoding="UTF-8"?>
<!--
  A Fast DDS profile for raw video. The default shared memory holds 0.5 MB, so a best-effort 1080p
  frame never arrives whole, and a reliable one only after being resent.

  The segmenter uses this profile unless another is set. Set it for the camera driver too:
    export FASTRTPS_DEFAULT_PROFILES_FILE=/path/to/this/file
  From Kilted on, the variable is FASTDDS_DEFAULT_PROFILES_FILE.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <!-- Two 1080p frames. Each process keeps this much resident. For 4K, use 67108864. -->
      <segment_size>13631488</segment_size>
      <port_queue_capacity>2048</port_queue_capacity>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_images" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
      </userTransports>
      <!-- UDP for other hosts stays as ROS sets it up, so a limit to localhost still holds. -->
      <useBuiltinTransports>true</useBuiltinTransports>
      <builtin>
        <discovery_config>
          <!-- A node that misses the first greeting waits for the next: by default, 3 s. -->
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>500000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
