package project

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// CommandLine is the command that opens these sources in the given order.
func (s *Setup) CommandLine(order []int) string {
	words, typed := []string{"skillscope"}, s.Settings.Typed
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, s.Machine.Shell().Word(config.Redact(value)))
		}
	}
	if typed.Demo {
		words = append(words, "--demo")
	}
	if s.Settings.Root.Spec == "" && s.Settings.Base != s.Machine.Dir {
		typed.Root, typed.Paths = s.Settings.Base, cmp.Or(s.Settings.Paths, "real")
	}
	if s.Choice.Project.IsPicked || !slices.Equal(s.Choice.Project.Names, []string{s.Choice.Name}) {
		typed.Agent = s.Choice.Name
	}
	flag("--paths", typed.Paths)
	flag("--config", typed.Config)
	if s.Name.Variant != "" || s.Name.Profile != s.Project.NameOf("").Profile {
		typed.Profile = cmp.Or(s.Name.Variant, s.Name.Profile)
	}
	flag("--profile", typed.Profile)
	flag("--agent", typed.Agent)
	flag("--install", typed.Install)
	if typed.ContextWindow > 0 {
		flag("--context-window", strconv.Itoa(typed.ContextWindow))
	}
	flag("--template", typed.Template)
	flag("--root", typed.Root)
	for _, mount := range slices.Concat(typed.Mounts, s.Found.ImpliedMounts) {
		flag("--mount", mount)
	}
	if slices.ContainsFunc(s.Found.Specs, func(spec string) bool { return strings.HasPrefix(spec, "-") }) {
		words = append(words, s.Machine.Shell().Word("--"))
	}
	for _, i := range order {
		words = append(words, s.Machine.Shell().Word(s.Found.Specs[i]))
	}
	return strings.Join(words, " ")
}
