package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// CommandLine is the command that opens these sources in the given order.
func (w *Workspace) CommandLine(order []int) string {
	words, typed := []string{"skillscope"}, w.Settings.Typed
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, text.ShellWord(config.Redact(value)))
		}
	}
	if typed.Demo {
		words = append(words, "--demo")
	}
	if s := w.Settings; s.Root.Spec == "" && s.Base != w.Machine.Dir {
		typed.Root, typed.Paths = s.Base, cmp.Or(s.Paths, "real")
	}
	if w.Choice.IsPicked || typed.Shown != "" || len(w.Choice.Project) > 1 {
		typed.Agent = w.Choice.Name
	}
	flag("--paths", typed.Paths)
	flag("--config", typed.Config)
	flag("--profile", typed.Profile)
	flag("--agent", typed.Agent)
	flag("--install", typed.Install)
	if typed.ContextWindow > 0 {
		flag("--context-window", strconv.Itoa(typed.ContextWindow))
	}
	flag("--template", typed.Template)
	flag("--root", typed.Root)
	for _, mount := range slices.Concat(typed.Mounts, w.Found.ImpliedMounts) {
		flag("--mount", mount)
	}
	if slices.ContainsFunc(w.Found.Specs, func(spec string) bool { return strings.HasPrefix(spec, "-") }) {
		words = append(words, "--")
	}
	for _, i := range order {
		words = append(words, text.ShellWord(w.Found.Specs[i]))
	}
	return strings.Join(words, " ")
}
