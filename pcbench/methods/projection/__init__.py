"""Networks that project a LiDAR scan to a range image or a polar grid."""
