// Package logs is the contract for reading an agent's own logs, and the parts that the readers share.
// Logs hold private conversations, so a Log has room only for names, listings, times, folders, releases and models.
package logs

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skillscope/skillscope/loader/internal/install"
)

// Format says where an agent keeps its logs, and how to read them. It has either Find and Read, or the two for a
// database.
type Format struct {
	// Find lists the files, old ones too.
	Find func(install.Environment) []File
	Read func(*Lines, *Log)

	Databases    func(install.Environment) []string
	ReadDatabase func(query Query, interest Interest) ([]*Log, error)

	// HasListing is true if the agent logs the listing that it sends.
	HasListing bool
	// Latest, if set, gives the few logs that are likeliest to have the last listing, the likeliest first.
	Latest func(install.Environment) []File
	// ModelVariable, if set, chooses the model that the agent's budget goes by.
	ModelVariable string
}

// Interest says what a reader is to look for.
type Interest struct {
	// Since is the time before which a conversation is of no interest.
	Since time.Time
	// Wants reports whether the log of a working folder is to be read to its end.
	Wants   func(dir string) bool
	Folders *SkillFolders
	// StopsAtListing reads a log only as far as its first whole listing.
	StopsAtListing bool
}

// Query runs SQL that only reads, and gives the columns of each row as text.
type Query func(statement string, visit func(columns []string)) error

// File is one log on disk.
type File struct {
	Path string
	// MayBeOf, if set, tells from the file's place whether it can be of a folder or of one below that.
	MayBeOf func(dir string) bool
	// Dir is the working folder, and Parent is as in a Log, where the file's place tells them.
	Dir, Parent string
}

// Log is what is kept of one conversation, or of a sub-agent's part in one.
type Log struct {
	// ID is the agent's own. Parent is that of the log which this one was forked from, or is a sub-agent of.
	ID, Parent string
	// Opening identifies the first message, which a fork shares with its original.
	Opening             string
	IsSubagent          bool
	Dir, Release, Model string
	// Window is the model's context window, or 0 if it is not logged.
	Window     int
	Start, End time.Time
	// IsAnswered is true if a reply of the model was seen, in a shape that is known.
	IsAnswered bool
	// IsEmpty marks a file that was read whole, and holds no conversation.
	IsEmpty bool
	// Unread says why a part of the log was not read, or is "".
	Unread   string
	Listings []Listing
	Uses     []Use
	// Named has the library's folders that a tool call has named, and Matched those that a pattern in one took in.
	Named, Matched []string
	// PluginServers and PluginSubagents have each one of a plugin that was called, as PluginPart writes it.
	PluginServers, PluginSubagents []string
	// Turn names the user's request that is being answered, where the reader can tell.
	Turn string
}

// Listing is a list of skills that was sent.
type Listing struct {
	Text string
	Time time.Time
	// IsPart marks one that is not the main agent's whole listing: it adds to that, or is a sub-agent's.
	IsPart bool
	// These are the ones in force.
	Release, Model string
	Window         int
}

// Use is one use of a skill, which has a name, the path of its SKILL.md, or both.
type Use struct {
	// ID is the same in each record that repeats the use.
	ID, Name, Path string
	Time           time.Time
	ByUser         bool

	turn string
}

// The reasons for Log.Unread.
const (
	CutShort     = "cut short, or being written"
	UnknownShape = "of a shape that is not known"
	Compressed   = "compressed"
	Unreadable   = "cannot be opened"
	Overlong     = "with a line over 16 MB"
)

// Fail notes that a part of the log was not read.
func (l *Log) Fail(reason string) { l.Unread = cmp.Or(l.Unread, reason) }

// See notes the time of a record.
func (l *Log) See(at time.Time) {
	if !at.IsZero() && (l.Start.IsZero() || at.Before(l.Start)) {
		l.Start = at
	}
	if at.After(l.End) {
		l.End = at
	}
}

// List notes a listing.
func (l *Log) List(text string, at time.Time, isPart bool) {
	l.See(at)
	l.Listings = append(l.Listings, Listing{
		Text: text, Time: at, IsPart: isPart || l.IsSubagent, Release: l.Release, Model: l.Model, Window: l.Window,
	})
}

// Add records a use, unless it continues an earlier use in the same turn. That is so when the model calls the skill
// that the user has just named, or reads more of a skill that it has already loaded.
func (l *Log) Add(use Use) {
	if use.Name == "" && use.Path == "" || use.Time.IsZero() {
		l.Fail(UnknownShape)
		return
	}
	l.See(use.Time)
	use.turn = l.Turn
	for _, earlier := range slices.Backward(l.Uses) {
		if l.Turn == "" || earlier.turn != l.Turn {
			break
		}
		isSame := earlier.Name == use.Name
		if use.Name == "" {
			isSame = earlier.Path == use.Path || earlier.Name == filepath.Base(filepath.Dir(use.Path))
		}
		if isSame && (earlier.ByUser || use.Name == "") {
			return
		}
	}
	l.Uses = append(l.Uses, use)
}

// Glob finds the files that match a pattern below a folder, whose own name may have any character.
func Glob(dir, pattern string) (paths []string) {
	first, rest, isDeeper := strings.Cut(pattern, "/")
	entries, _ := os.ReadDir(dir) // what cannot be listed has no log
	for _, entry := range entries {
		switch isMatch := matches(first, entry.Name()); {
		case isMatch && !isDeeper:
			paths = append(paths, filepath.Join(dir, entry.Name()))
		case isMatch && !entry.Type().IsRegular():
			paths = append(paths, Glob(filepath.Join(dir, entry.Name()), rest)...)
		}
	}
	return paths
}

// matches is path.Match for patterns of our own. The usual one, "*" and an ending, is tried on thousands of names.
func matches(pattern, name string) bool {
	if ending, isOpen := strings.CutPrefix(pattern, "*"); isOpen && !strings.ContainsAny(ending, `*?[\`) {
		return strings.HasSuffix(name, ending)
	}
	isMatch, _ := path.Match(pattern, name)
	return isMatch
}

// StatAll looks at the files on every processor, since there may be thousands. One that is gone has nil.
func StatAll(paths []string) []fs.FileInfo {
	infos, count := make([]fs.FileInfo, len(paths)), min(runtime.GOMAXPROCS(0), len(paths))
	var workers sync.WaitGroup
	for first := range count {
		workers.Go(func() {
			for i := first; i < len(paths); i += count {
				infos[i], _ = os.Stat(paths[i])
			}
		})
	}
	workers.Wait()
	return infos
}

// Newest gives a few of the paths, by their last change.
func Newest(paths []string, count int) (newest []string) {
	type datedPath struct {
		path    string
		changed time.Time
	}
	var kept []datedPath
	for i, info := range StatAll(paths) {
		if info != nil {
			kept = append(kept, datedPath{paths[i], info.ModTime()})
			slices.SortStableFunc(kept, func(a, b datedPath) int { return b.changed.Compare(a.changed) })
			kept = kept[:min(len(kept), count)]
		}
	}
	for _, one := range kept {
		newest = append(newest, one.path)
	}
	return newest
}

// Files are the logs that match any of the patterns, where a log's place tells nothing more about it.
func Files(dir string, patterns ...string) (files []File) {
	for _, pattern := range patterns {
		for _, path := range Glob(dir, pattern) {
			files = append(files, File{Path: path})
		}
	}
	return files
}

var unsafeInTool = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// PluginPart writes "PLUGIN:PART" as it stands in a tool's name, with "_" for each sign.
func PluginPart(name string) string { return unsafeInTool.ReplaceAllString(name, "_") }
