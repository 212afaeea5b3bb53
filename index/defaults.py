"""Defaults that the settings show. Kept apart, so that reading the settings loads no model code."""

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_MIN_CONFIDENCE = 0.75
