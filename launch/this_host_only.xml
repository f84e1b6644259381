<?xml version="1.0" encoding="UTF-8"?>
<!-- LOCALHOST discovery still answers a machine that lists this one as a static peer. This does not. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="this_host_only" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <ignoreParticipantFlags>FILTER_DIFFERENT_HOST</ignoreParticipantFlags>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
