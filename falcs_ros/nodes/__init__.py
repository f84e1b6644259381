"""Thin rclpy shells around the layers below."""
