"""What a kind may ask for. docs/kinds.md states the same numbers."""

MAX_PARAMETERS = 100
MAX_PARAMETER_BYTES = 500_000
MAX_DESCRIPTION_LENGTH = 2_000
MAX_STEPS = 1_000
MAX_NESTED_STEPS = 5_000
"""For one object, counting the steps of the kinds that it contains."""
MAX_PARTS = 10_000
MAX_NESTING = 8
MAX_EXPRESSION_LENGTH = 500
MAX_EXPRESSION_DEPTH = 40
