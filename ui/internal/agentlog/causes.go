package agentlog

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// cause explains a difference, or is "". The group is nil for a name that the library lacks, which always has a cause.
func (c *comparison) cause(group *loader.Group, sent, shown loader.ListedEntry) string {
	isCutOnOneSide := group != nil && (group.Lead().Restriction().OverBudget ||
		sent.Name != "" && len(sent.Text) < len(shown.Text) && (!sent.IsDescribed || c.otherBudget != ""))
	switch {
	case group != nil && slices.ContainsFunc(group.Copies, c.isEditedSince):
		return "its file was added or edited since"
	case !c.isSamePath(hostpath.Real(c.Dir), hostpath.Real(c.setup.Machine.Dir)) &&
		(group == nil || sent.Path != shown.Path || sent.Name == "" || shown.Name == ""):
		return "the agent ran in another folder, " + c.setup.Machine.Abbreviate(c.Dir)
	case sent.Path != shown.Path && c.isSamePath(sent.Path, shown.Path):
		return "the agent spelled the same path in another way"
	case !c.setup.Found.FollowsAgent():
		return "the preview is of sources that you named, and the agent reads its own folders"
	case group == nil && filepath.IsAbs(sent.Path) && !hostpath.IsFile(sent.Path):
		return "its file has been deleted or moved since"
	case group == nil && c.laterSource != "":
		return "it may have been deleted or renamed, since " + c.laterSource + " has changed"
	case sent.Name == "" && !isCutOnOneSide && c.laterSource != "":
		return "it may have been moved here or renamed, since " + c.laterSource + " has changed"
	case isCutOnOneSide && c.otherBudget != "":
		return c.otherBudget
	case c.laterSettings != "" && !isReworded(sent, shown):
		return c.laterSettings + " has changed since"
	case group == nil:
		return "no folder here holds it, so it came from an account, a server or the agent's command line"
	case isCutOnOneSide:
		return c.otherCut()
	case sent.Path != shown.Path && c.laterSource != "":
		return "a copy may have been moved, since " + c.laterSource + " has changed"
	}
	return ""
}

// isSamePath disregards letter case where the system does, since an agent logs a path as it was typed.
func (c *comparison) isSamePath(a, b string) bool {
	system := c.setup.Machine.OS()
	return hostpath.Comparable(system, a) == hostpath.Comparable(system, b)
}

// isReworded is true of one file's entry with other words in it. A setting can cut an entry, but not do that.
func isReworded(sent, shown loader.ListedEntry) bool {
	shared := min(len(sent.Text), len(shown.Text)) * 3 / 4 // a cut changes only the end
	return sent.IsDescribed && shown.IsDescribed && sent.Path == shown.Path && !strings.Contains(sent.Name, ":") &&
		sent.Text[:shared] != shown.Text[:shared]
}

func (c *comparison) isLater(path string) bool {
	info, err := os.Lstat(c.setup.HostPath(path))
	return err == nil && info.ModTime().After(c.Time)
}

// isEditedSince looks at the folder too, which is a new link where the skill was linked since.
func (c *comparison) isEditedSince(skill *loader.Copy) bool {
	return c.isLater(skill.RealPath()) || path.Base(skill.Path) == "SKILL.md" && c.isLater(skill.Dir())
}

// sourceChangedSince is one that has gained or lost a child since, or "".
func (c *comparison) sourceChangedSince() string {
	for _, source := range c.snapshot.Sources {
		if source.Scope() != "bundled" && c.isLater(source.Path) {
			return c.setup.Machine.Abbreviate(source.Path)
		}
	}
	return ""
}

func (c *comparison) settingsChangedSince() string {
	for _, file := range c.setup.Library.Plan.Consulted {
		if filepath.Base(file) != ".git" && hostpath.IsFile(file) && c.isLater(hostpath.Real(file)) {
			return c.setup.Machine.Abbreviate(file)
		}
	}
	return ""
}

// otherCut explains why other descriptions were cut, under the budget that we assumed.
func (c *comparison) otherCut() string {
	const longestEntry = 2000
	budget := c.snapshot.Budget
	switch {
	case budget == nil:
	case budget.Unit == "characters" &&
		(c.Characters > budget.Limit+longestEntry ||
			c.Characters < min(budget.Used, budget.Limit)-longestEntry):
		return fmt.Sprintf("the agent had another budget: it sent %s characters, and we assume room for %s (%s); "+
			"--context-window gives the window that it has",
			text.Number(c.Characters), text.Number(budget.Limit), budget.Basis)
	case !budget.IsExceeded():
	case c.laterSource != "" || slices.ContainsFunc(c.snapshot.Listed, c.isEditedSince):
		return "other skills have changed since, and with them what fits the budget"
	case budget.GoesByUse && c.IsFollowedByUse:
		return UsedSince
	}
	return ""
}

// checkAssumptions notes where the log contradicts what the preview assumes, and how to adopt what it says.
func (c *comparison) checkAssumptions(ctx context.Context) {
	agent := c.Agent
	if logged, err := loader.ParseAgent(agent.Name + "@" + c.Release); err == nil && logged.Version != agent.Version {
		c.Contradictions = append(c.Contradictions, fmt.Sprintf(
			"it was sent by release %s, and the preview is of %s; to adopt that, pass --agent %s",
			c.Release, agent.Version, logged))
	}
	budget, env := c.snapshot.Budget, c.setup.Machine.Environment
	var logged, adopt string
	switch variable, getenv := agent.Log.ModelVariable, env.Getenv; {
	case budget == nil:
		return
	case c.Window > 0:
		env.ContextWindow, logged = c.Window, "a context window of "+text.Number(c.Window)+" tokens"
		adopt = fmt.Sprintf("pass --context-window %d, or write context-window: %[1]d in %s", c.Window, config.FileName)
	case c.Model != "" && variable != "":
		logged = "the model " + c.Model
		adopt = "set " + c.setup.Machine.Shell().SetVariable(variable, c.Model) + `, or "model" in its settings`
		env.Getenv = func(name string) string {
			if name == variable {
				return c.Model
			}
			return getenv(name)
		}
	default:
		return
	}
	files := c.setup.Library.Backend
	then := loader.Load(ctx, loader.Library{Agent: agent, Backend: files, Plan: agent.Settings(ctx, files, env)}).Budget
	if then != nil && then.Limit != budget.Limit {
		c.otherBudget = fmt.Sprintf("the agent ran with %s, which gives a budget of %s %s and not %s",
			logged, text.Number(then.Limit), then.Unit, text.Number(budget.Limit))
		c.Contradictions = append(c.Contradictions, c.otherBudget+"; to adopt that, "+adopt)
	}
}

// UsedSince is the cause of a difference that comes about by itself, from one conversation to the next.
const UsedSince = "skills have been used since, and the most used keep their descriptions"

// DiffersOnlyByUse is true if there are differences, and each has that cause.
func (s *AsSent) DiffersOnlyByUse() bool {
	return len(s.Changes) > 0 &&
		!slices.ContainsFunc(s.Changes, func(change compare.Change) bool { return change.Cause != UsedSince })
}
