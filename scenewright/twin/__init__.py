"""A digital twin: live state from an MQTT broker, and commands that a person approves."""
