"""Keeps the live sources current: on command, on a timer and on webhooks."""
