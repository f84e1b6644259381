<?xml version="1.0"?>
<robot name="khepera1">
  <link name="base_link">
    <visual><origin xyz="0 0 0.01375" /><geometry><cylinder radius="0.0275" length="0.022" /></geometry><material name="red"><color rgba="0.8 0.1 0.1 1" /></material></visual>
  </link>
  <link name="sonar_0" />
  <joint name="sonar_0_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_0" />
    <origin xyz="0 0.0275 0.03025" rpy="0 0 1.570796" />
  </joint>
  <link name="sonar_1" />
  <joint name="sonar_1_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_1" />
    <origin xyz="0.0194 0.0194 0.03025" rpy="0 0 0.785398" />
  </joint>
  <link name="sonar_2" />
  <joint name="sonar_2_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_2" />
    <origin xyz="0.0271 0.0048 0.03025" rpy="0 0 0.174533" />
  </joint>
  <link name="sonar_3" />
  <joint name="sonar_3_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_3" />
    <origin xyz="0.0271 -0.0048 0.03025" rpy="0 0 -0.174533" />
  </joint>
  <link name="sonar_4" />
  <joint name="sonar_4_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_4" />
    <origin xyz="0.0194 -0.0194 0.03025" rpy="0 0 -0.785398" />
  </joint>
  <link name="sonar_5" />
  <joint name="sonar_5_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_5" />
    <origin xyz="0 -0.0275 0.03025" rpy="0 0 -1.570796" />
  </joint>
  <link name="sonar_6" />
  <joint name="sonar_6_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_6" />
    <origin xyz="-0.0256 -0.01 0.03025" rpy="0 0 3.141593" />
  </joint>
  <link name="sonar_7" />
  <joint name="sonar_7_mount" type="fixed">
    <parent link="base_link" />
    <child link="sonar_7" />
    <origin xyz="-0.0256 0.01 0.03025" rpy="0 0 3.141593" />
  </joint>
</robot>
