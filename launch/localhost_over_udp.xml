<?xml version="1.0" encoding="UTF-8"?>
<!-- With ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT, this is LOCALHOST without shared memory. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <!-- A datagram that is dropped is sent again only seconds later. -->
      <receiveBufferSize>4194304</receiveBufferSize>
      <maxInitialPeersRange>32</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="localhost_over_udp" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>udp</transport_id>
      </userTransports>
      <builtin>
        <!-- A node that is starting can miss our answer, and would wait 3 s for the next. -->
        <discovery_config>
          <initialAnnouncements>
            <count>40</count>
            <period><sec>0</sec><nanosec>200000000</nanosec></period>
          </initialAnnouncements>
        </discovery_config>
        <!-- Any entry here turns multicast off. -->
        <metatrafficUnicastLocatorList>
          <locator/>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
