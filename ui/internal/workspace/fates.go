package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

// Fate is what one agent does with one file.
type Fate struct {
	Agent loader.Agent
	// Copy is the file under that agent's rules, or nil if it is no skill to that agent at all.
	Copy     *loader.Copy
	Snapshot *loader.Snapshot
	// Instead lists the folders that the agent reads, if the file is in none of them.
	Instead []string
}

// Fates judges one copy under every agent.
func (w *Workspace) Fates(ctx context.Context, snapshot *loader.Snapshot, c *loader.Copy) []Fate {
	names := loader.AgentNames()
	fates := make([]Fate, len(names))
	// In parallel only where waiting is the cost: a large file is held once for each agent that reads it.
	parallel := w.locate(c.Path).Remote
	var running sync.WaitGroup
	for i, name := range names {
		if name == snapshot.Agent.Name {
			fates[i] = Fate{Agent: snapshot.Agent, Copy: c, Snapshot: snapshot}
			continue
		}
		agent, _ := loader.ParseAgent(name) // a known name
		if parallel {
			running.Go(func() { fates[i] = w.fate(ctx, snapshot, c, agent) })
		} else {
			fates[i] = w.fate(ctx, snapshot, c, agent)
		}
	}
	running.Wait()
	return fates
}

func (w *Workspace) fate(ctx context.Context, snapshot *loader.Snapshot, c *loader.Copy, agent loader.Agent) Fate {
	fate := Fate{Agent: agent}
	host, folders := filepath.ToSlash(w.HostPath(c.Path)), agent.Folders(w.Env)
	if host != "" && folders != nil {
		real := filepath.ToSlash(w.HostPath(c.RealPath()))
		// Its own folders decide, since another copy may win there, or a link may lead here.
		if disk, err := backend.Disk(w.Env.Dir); err == nil {
			fate.Snapshot = loader.Load(ctx, loader.Library{Backend: disk, Sources: folders, Agent: agent, VerdictsOnly: true})
			fate.Copy = findCopy(fate.Snapshot, func(other *loader.Copy) bool { return other.RealPath() == real })
		}
		if fate.Copy != nil {
			return fate
		}
		if !slices.ContainsFunc(folders, func(f loader.Source) bool { return strings.HasPrefix(host, f.Path+"/") }) {
			for _, folder := range folders {
				fate.Instead = append(fate.Instead, w.Abbreviate(folder.Path))
			}
		}
	}
	fate.Snapshot = snapshot.Rejudge(ctx, snapshot.Group(c.Name), agent)
	fate.Copy = findCopy(fate.Snapshot, func(other *loader.Copy) bool { return other.Source == c.Source && other.Relative == c.Relative })
	return fate
}

// findCopy prefers a match that is active.
func findCopy(snapshot *loader.Snapshot, matches func(*loader.Copy) bool) (found *loader.Copy) {
	for i := range snapshot.Copies {
		if c := &snapshot.Copies[i]; matches(c) && (found == nil || c.Status == loader.Active) {
			found = c
		}
	}
	return found
}

// Elsewhere looks for a name in the folders of the other agents, when the user named no sources.
// It returns the first agent's snapshot that has it.
func (w *Workspace) Elsewhere(ctx context.Context, name string) *loader.Snapshot {
	for _, other := range loader.AgentNames() {
		agent, _ := loader.ParseAgent(other) // a known name
		if !w.ownFolders || !agent.HasFolders() || other == w.Library.Agent.Name {
			continue
		}
		snapshot := loader.Load(ctx, loader.Library{Backend: w.Library.Backend, Sources: agent.Folders(w.Env), Agent: agent})
		if snapshot.Find(name) != nil {
			return snapshot
		}
	}
	return nil
}
