package header

import "slices"

// IsSkillKey reports whether some agent reads this key at the top level of a header.
func IsSkillKey(key string) bool {
	return HoldsText(key) || slices.Contains([]string{
		"metadata", "allowed-tools", "disallowed-tools", "disable-model-invocation", "user-invocable", "paths", "globs",
		"arguments", "model", "effort", "context", "agent", "background", "hooks", "shell", "module",
	}, key)
}

// HoldsText reports whether every agent that reads this key wants text there.
func HoldsText(key string) bool {
	return slices.Contains([]string{
		"name", "description", "license", "compatibility", "when_to_use", "argument-hint",
	}, key)
}
