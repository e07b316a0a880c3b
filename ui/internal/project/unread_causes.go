package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// whyUnread says why an agent that finds its own folders does not read a skill's folder. Instead is a way out other
// than to move the skill, as the start of a sentence; or "".
func (s *Setup) whyUnread(dir string) (cause, instead string) {
	agent := s.Library.Agent.Title
	if variable := s.variableAgainst(dir); variable != "" {
		return variable + " is set to " + s.Machine.Abbreviate(s.Machine.Getenv(variable)) + ", which turns " + agent +
			" away from that folder", "Unset " + variable
	}
	if checkout := s.otherCheckout(dir); checkout != "" {
		return "that is another checkout of this repository, and this one lacks the skill",
			"Commit it there and merge that"
	}
	switch setting := s.Library.Plan.RootSetBy; {
	case !s.isAbove(dir):
		return agent + " does not look there", ""
	case setting != "":
		return setting + " makes " + agent + " stop looking below that folder", "Remove that setting"
	}
	return "that is above the project's root, and " + agent + " does not look there", ""
}

// variableAgainst returns the environment variable without which the agent would read a folder, or "". It tries
// each one that the agent's discovery asks for.
func (s *Setup) variableAgainst(dir string) string {
	var asked []string
	readsWithout := func(unset string) bool {
		env := s.Choice.Environment(s.Machine.Environment)
		env.Getenv = func(name string) string {
			if name == unset {
				return ""
			}
			value := s.Machine.Getenv(name)
			if unset == "" && value != "" && !slices.Contains(asked, name) {
				asked = append(asked, name)
			}
			return value
		}
		plan := s.Library.Agent.Discover(context.Background(), s.Machine.Files(), env)
		return slices.ContainsFunc(plan.Sources, func(source loader.Source) bool {
			return hostpath.Within(dir, hostpath.Real(source.Path))
		})
	}
	if readsWithout("") {
		return ""
	}
	if at := slices.IndexFunc(asked, readsWithout); at >= 0 {
		return asked[at]
	}
	return ""
}

// otherCheckout returns the worktree of this repository that holds a folder, unless that is the current one.
func (s *Setup) otherCheckout(dir string) string {
	nearest := ""
	for _, checkout := range host.Checkouts(s.Root()) {
		if hostpath.Within(dir, checkout) && len(checkout) > len(nearest) {
			nearest = checkout
		}
	}
	if nearest == s.Root() {
		return ""
	}
	return nearest
}

// isAbove reports whether a skill's folder lies in a hidden folder of skills, such as .claude/skills, that belongs to
// a folder above the working one other than the user's home.
func (s *Setup) isAbove(dir string) bool {
	hidden := hostpath.Dir(hostpath.Dir(dir))
	owner := hostpath.Dir(hidden)
	isOutside := !hostpath.Within(owner, s.Root()) || s.Library.Plan.RootSetBy != ""
	return strings.HasPrefix(filepath.Base(hidden), ".") && isOutside && owner != s.realDir &&
		hostpath.Within(s.realDir, owner) && owner != hostpath.Real(s.Machine.Home)
}
