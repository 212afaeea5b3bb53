"""Where threads come from: one module for each archive format, and the live sites."""
