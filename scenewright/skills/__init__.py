"""Skills: SKILL.md packages whose scripts become tools."""
