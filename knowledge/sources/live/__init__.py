"""Sites that are read over HTTP and kept current. Each kind is one module behind `model.LiveSource`."""
