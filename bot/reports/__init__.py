"""What keeps breaking, and which fixes wait for a maintainer."""
