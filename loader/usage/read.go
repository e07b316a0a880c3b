// Package usage reads the agents' own logs: which skills they listed, and which were used.
// It takes only names, listings, times, folders, releases and models, and neither locks nor changes a log.
package usage

import (
	"cmp"
	"context"
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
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
	// System is the one that the paths are of, as runtime.GOOS names it. If empty, it is the environment's or this one.
	System string
	// Elsewhere also counts the uses in other projects.
	Elsewhere bool
	// Library, if set, is the one that is asked about. Only then are the calls that name its folders noted, and older
	// logs read for a use, without which no skill is called never used.
	Library *loader.Snapshot
	// LastOnly stops at the last listing that was sent.
	LastOnly bool
	// Progress, if set, counts the logs as they are read.
	Progress *Progress
	// Memory, if set, keeps what was read of each file, so that the next read takes only those that have changed.
	// It must go with one Library and one set of Folders.
	Memory *Memory
	// Database opens an SQLite file for reading. Without it, such a log is unread.
	Database func(ctx context.Context, path string, read func(Query) error) error
}

func (s Scope) holds(dir string) bool {
	return s.Folders == nil || slices.ContainsFunc(s.Folders,
		func(root string) bool { return hostpath.Within(s.asCompared(dir), s.asCompared(root)) })
}

// asCompared is a path in the form that tells whether two are the same. On Windows and macOS, the agents log a path as
// it was typed, or in lower case.
func (s Scope) asCompared(path string) string {
	return hostpath.Comparable(cmp.Or(s.System, runtime.GOOS), path)
}

func (s Scope) wants(dir string) bool { return s.Elsewhere || s.holds(dir) }

func (s Scope) mayHold(file logs.File) bool {
	if file.Dir != "" {
		return s.holds(file.Dir)
	}
	return s.Folders == nil || file.MayBeOf == nil || slices.ContainsFunc(s.Folders, file.MayBeOf)
}

// interest is what the readers look for.
func (s Scope) interest() logs.Interest {
	var dirs []string
	for i := 0; s.Library != nil && i < len(s.Library.Copies); i++ {
		c := &s.Library.Copies[i]
		dirs = append(dirs, folderOf(c.Path), folderOf(c.RealPath()))
	}
	return logs.Interest{Since: s.Since, Wants: s.wants, Folders: logs.NewSkillFolders(slices.Compact(dirs))}
}

// folderOf is a skill's folder, or the file of a command without its ending.
func folderOf(file string) string {
	if strings.EqualFold(path.Base(file), logs.SkillFile) {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// HasLogs reports whether the logs of an agent can be read.
func HasLogs(agent loader.Agent) bool { return agent.Log.Find != nil || agent.Log.Databases != nil }

// Read reads an agent's logs. What cannot be read costs only itself, and is counted in History.Unread.
func Read(ctx context.Context, agent loader.Agent, env loader.Environment, scope Scope) *History {
	scope.System = cmp.Or(scope.System, env.System)
	g := newGatherer(agent, env.Home, scope)
	switch {
	case env.Home == "":
	case agent.Log.Find != nil:
		files := scope.newestFirst(agent.Log.Find(env))
		recent := slices.IndexFunc(files, func(file datedFile) bool { return file.changed.Before(scope.Since) })
		if recent < 0 {
			recent = len(files)
		}
		scope.Progress.expect(len(files))
		g.readFiles(ctx, files[:recent])
		// Without that many listings, no skill is called never used, whatever the older logs say.
		if scope.Library != nil && agent.Log.HasListing && len(g.logs) >= Enough {
			g.readFiles(ctx, files[recent:])
		}
	case agent.Log.Databases != nil:
		for _, path := range agent.Log.Databases(env) {
			g.readDatabase(ctx, path)
		}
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
	size    int64
}

// newestFirst leaves out, without opening them, the files of another project.
func (s Scope) newestFirst(files []logs.File) (dated []datedFile) {
	files = slices.DeleteFunc(files, func(file logs.File) bool { return !s.Elsewhere && !s.mayHold(file) })
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	for i, info := range logs.StatAll(paths) {
		if info != nil && info.Mode().IsRegular() && info.Size() > 0 {
			dated = append(dated, datedFile{files[i], info.ModTime(), info.Size()})
		}
	}
	slices.SortFunc(dated, func(a, b datedFile) int {
		return cmp.Or(b.changed.Compare(a.changed), strings.Compare(a.Path, b.Path))
	})
	return dated
}

func (g *gatherer) readFiles(ctx context.Context, files []datedFile) {
	// Each worker may hold one long line.
	const mostWorkers = 3
	var next atomic.Int32
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(files)) {
		workers.Go(func() {
			lines := logs.NewLines(ctx, g.interest)
			for {
				at := int(next.Add(1)) - 1
				if at >= len(files) || g.hasLastBy(files[at].changed) {
					return
				}
				file := files[at].File
				log := g.scope.Memory.recall(files[at])
				if log == nil {
					log = lines.Read(file, g.history.Agent.Log.Read)
					log.End = cmp.Or(log.End, files[at].changed)
					g.scope.Memory.keep(ctx, files[at], log)
				}
				g.scope.Progress.count()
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
			all, err = g.history.Agent.Log.ReadDatabase(query, g.interest)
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

// LastListing reads the head of the agent's latest log. Set it as Environment.LastListing, so that a preview has the
// skills that come with the user's own account and release. It is nil if no listing is found.
func LastListing(ctx context.Context, agent loader.Agent, env loader.Environment) *loader.LoggedListing {
	if agent.Log.Latest == nil || env.Home == "" {
		return nil
	}
	interest := Scope{}.interest()
	interest.StopsAtListing = true
	lines := logs.NewLines(ctx, interest)
	for _, file := range agent.Log.Latest(env) {
		if !hostpath.IsFile(file.Path) {
			continue
		}
		for _, listing := range lines.Read(file, agent.Log.Read).Listings {
			if !listing.IsPart {
				return &loader.LoggedListing{Text: listing.Text, Time: listing.Time}
			}
		}
	}
	return nil
}
