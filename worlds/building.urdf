<?xml version="1.0"?>
<robot name="p2dx">
  <link name="base_link">
    <visual><origin xyz="0 0 0.11" /><geometry><cylinder radius="0.22" length="0.176" /></geometry><material name="red"><color rgba="0.8 0.1 0.1 1" /></material></visual>
  </link>
  <link name="sonar_0" />
  <joint name="sonar_0_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_0" />
    <origin xyz="0.075 0.13 0.242" rpy="0 0 1.570796" />
  </joint>
  <link name="sonar_1" />
  <joint name="sonar_1_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_1" />
    <origin xyz="0.115 0.115 0.242" rpy="0 0 0.872665" />
  </joint>
  <link name="sonar_2" />
  <joint name="sonar_2_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_2" />
    <origin xyz="0.15 0.08 0.242" rpy="0 0 0.523599" />
  </joint>
  <link name="sonar_3" />
  <joint name="sonar_3_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_3" />
    <origin xyz="0.17 0.025 0.242" rpy="0 0 0.174533" />
  </joint>
  <link name="sonar_4" />
  <joint name="sonar_4_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_4" />
    <origin xyz="0.17 -0.025 0.242" rpy="0 0 -0.174533" />
  </joint>
  <link name="sonar_5" />
  <joint name="sonar_5_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_5" />
    <origin xyz="0.15 -0.08 0.242" rpy="0 0 -0.523599" />
  </joint>
  <link name="sonar_6" />
  <joint name="sonar_6_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_6" />
    <origin xyz="0.115 -0.115 0.242" rpy="0 0 -0.872665" />
  </joint>
  <link name="sonar_7" />
  <joint name="sonar_7_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_7" />
    <origin xyz="0.075 -0.13 0.242" rpy="0 0 -1.570796" />
  </joint>
  <link name="sonar_8" />
  <joint name="sonar_8_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_8" />
    <origin xyz="-0.155 -0.13 0.242" rpy="0 0 -1.570796" />
  </joint>
  <link name="sonar_9" />
  <joint name="sonar_9_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_9" />
    <origin xyz="-0.195 -0.115 0.242" rpy="0 0 -2.268928" />
  </joint>
  <link name="sonar_10" />
  <joint name="sonar_10_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_10" />
    <origin xyz="-0.23 -0.08 0.242" rpy="0 0 -2.617994" />
  </joint>
  <link name="sonar_11" />
  <joint name="sonar_11_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_11" />
    <origin xyz="-0.25 -0.025 0.242" rpy="0 0 -2.96706" />
  </joint>
  <link name="sonar_12" />
  <joint name="sonar_12_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_12" />
    <origin xyz="-0.25 0.025 0.242" rpy="0 0 2.96706" />
  </joint>
  <link name="sonar_13" />
  <joint name="sonar_13_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_13" />
    <origin xyz="-0.23 0.08 0.242" rpy="0 0 2.617994" />
  </joint>
  <link name="sonar_14" />
  <joint name="sonar_14_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_14" />
    <origin xyz="-0.195 0.115 0.242" rpy="0 0 2.268928" />
  </joint>
  <link name="sonar_15" />
  <joint name="sonar_15_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_15" />
    <origin xyz="-0.155 0.13 0.242" rpy="0 0 1.570796" />
  </joint>
</robot>
