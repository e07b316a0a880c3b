// Package usage reads the agents' own logs: which skills they listed, and which were used.
// It takes only names, listings, times, folders, releases and models, and neither locks nor changes a log.
package usage

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

type (
	// Log is what is kept of one conversation. Its Listings and Uses are the parts of it that concern skills.
	Log     = logs.Log
	Listing = logs.Listing
	Use     = logs.Use
	// Query runs SQL that only reads, and gives the columns of each row as text.
	Query = logs.Query
)

// Scope says which logs to read.
type Scope struct {
	// Folders are the project's root and those of its other worktrees. With none, every project counts.
	Folders    []string
	Since, Now time.Time
	// Elsewhere also counts the uses in other projects.
	Elsewhere bool
	// LastOnly stops at the last listing that was sent.
	LastOnly bool
	// Database opens an SQLite file for reading. Without it, such a log is unread.
	Database func(ctx context.Context, path string, read func(Query) error) error
}

func (s Scope) holds(dir string) bool {
	return s.Folders == nil || slices.ContainsFunc(s.Folders,
		func(root string) bool { return hostpath.Within(dir, root) })
}

func (s Scope) wants(dir string) bool { return s.Elsewhere || s.holds(dir) }

func (s Scope) mayHold(file logs.File) bool {
	if file.Dir != "" {
		return s.holds(file.Dir)
	}
	return s.Folders == nil || file.MayBeOf == nil || slices.ContainsFunc(s.Folders, file.MayBeOf)
}

// HasLogs reports whether the logs of an agent can be read.
func HasLogs(agent loader.Agent) bool { return agent.Log.Find != nil || agent.Log.Database != nil }

// Read reads an agent's logs. What cannot be read costs only itself, and is counted in History.Unread.
func Read(ctx context.Context, agent loader.Agent, env loader.Environment, scope Scope) *History {
	g := newGatherer(agent, env.Home, scope)
	switch {
	case env.Home == "":
	case agent.Log.Find != nil:
		g.readFiles(ctx, agent.Log.Find(env))
	case agent.Log.Database != nil:
		g.readDatabase(ctx, agent.Log.Database(env))
	}
	return g.finish()
}

// Of makes a history of logs that are at hand.
func Of(agent loader.Agent, scope Scope, all []*Log) *History {
	g := newGatherer(agent, "", scope)
	for _, log := range all {
		g.add(log, scope.holds(log.Dir))
	}
	return g.finish()
}

type datedFile struct {
	logs.File
	changed time.Time
}

// recent leaves out, without opening them, the files that are too old or of another project. The newest is first.
func (s Scope) recent(files []logs.File) (dated []datedFile) {
	for _, file := range files {
		if !s.Elsewhere && !s.mayHold(file) {
			continue
		}
		info, err := os.Stat(file.Path)
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 && !info.ModTime().Before(s.Since) {
			dated = append(dated, datedFile{file, info.ModTime()})
		}
	}
	slices.SortStableFunc(dated, func(a, b datedFile) int { return b.changed.Compare(a.changed) })
	return dated
}

func (g *gatherer) readFiles(ctx context.Context, files []logs.File) {
	// Each worker may hold one long line.
	const mostWorkers = 3
	recent := g.scope.recent(files)
	var next atomic.Int32
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(recent)) {
		workers.Go(func() {
			lines := logs.NewLines(ctx, g.scope.wants)
			for at := int(next.Add(1)) - 1; at < len(recent) &&
				!g.hasLastBy(recent[at].changed); at = int(next.Add(1)) - 1 {
				file := recent[at].File
				log := lines.Read(file, g.history.Agent.Log.Read)
				if log.End.IsZero() {
					log.End = recent[at].changed
				}
				// A log that does not say where it is from may be this project's.
				g.add(log, g.scope.holds(log.Dir) || log.Dir == "" && g.scope.mayHold(file))
			}
		})
	}
	workers.Wait()
}

func (g *gatherer) readDatabase(ctx context.Context, path string) {
	if !hostpath.IsFile(path) {
		return
	}
	var all []*Log
	err := errors.ErrUnsupported
	if g.scope.Database != nil {
		err = g.scope.Database(ctx, path, func(query Query) (err error) {
			all, err = g.history.Agent.Log.ReadDatabase(query, g.scope.Since, g.scope.wants)
			return err
		})
	}
	if err != nil {
		all = append(all, &Log{Unread: logs.Unreadable})
	}
	for _, log := range all {
		g.add(log, log.Dir == "" || g.scope.holds(log.Dir))
	}
}
