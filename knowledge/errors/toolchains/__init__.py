"""One module per toolchain. Each defines `TOOLCHAIN`, and is found by being here."""
