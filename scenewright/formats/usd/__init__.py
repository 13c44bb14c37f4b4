"""OpenUSD. Text is written directly; all else needs usd-core, the `usd` extra."""
