// Package inventory says what a skill or a plugin ships, may run and may reach. It finds facts by reading, and judges
// none.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
)

// Kind is a kind of fact.
type Kind string

// The kinds, in the order that a reviewer needs them.
const (
	Hook Kind = "hook"
	// Server is an MCP or language server, and Startup a script that runs unasked.
	Server  Kind = "server"
	Startup Kind = "startup-code"
	// Command runs when a skill is loaded.
	Command      Kind = "command"
	Tool         Kind = "tool"
	Agent        Kind = "agent"
	SlashCommand Kind = "slash-command"
	Script       Kind = "script"
	Binary       Kind = "binary"
	Host         Kind = "host"
	Variable     Kind = "variable"
	Link         Kind = "link"
	Hidden       Kind = "hidden-characters"
)

// Kinds lists them in that order.
func Kinds() []Kind {
	return []Kind{Hook, Server, Startup, Command, Tool, Agent, SlashCommand, Script, Binary, Host, Variable, Link,
		Hidden}
}

// RunsUnasked reports whether a thing of this kind runs though neither the user nor the model has called it.
func (k Kind) RunsUnasked() bool { return k == Hook || k == Server || k == Startup || k == Command }

// Fact is one thing that a file holds or is.
type Fact struct {
	Kind  Kind   `json:"kind"`
	Value string `json:"value"`
	// Detail is a script's language, a binary's type, a hook's event or a server's name.
	Detail string `json:"detail,omitempty"`
	// File is from the skill's folder. Line is the first that has the fact, or 0 for one about the whole file.
	File string `json:"file"`
	Line int    `json:"line"`
	// Size is that of a script or a binary, in bytes.
	Size int64 `json:"size,omitempty"`
}

// Report has the facts of one skill, by kind.
type Report struct {
	Facts []Fact `json:"facts"`
	// Files counts the supporting ones.
	Files int `json:"files"`
	// Unread names what was not read, or not all of it, each with the reason.
	Unread []string `json:"unread"`
}

// maxScanned is how much of one file is read.
const maxScanned = 16 << 20

// Of reads all the files of the skill whose own file is at a path. It reads nothing behind a link that leaves the
// folder.
func Of(ctx context.Context, files loader.Backend, skillFile string) Report {
	supporting, more := Files(ctx, files, skillFile, MaxEntries, func(folder File) bool { return !folder.Leaves })
	r := newReport(supporting, more)
	if target := r.read(ctx, files, skillFile, path.Base(skillFile), IsSkill); target != "" {
		r.Facts = append(r.Facts, Fact{Kind: Link, Value: target, File: path.Base(skillFile)})
	}
	r.readAll(ctx, files, path.Dir(skillFile), supporting, OfSkill)
	Sort(r.Facts)
	return r
}

func newReport(found []File, more bool) Report {
	r := Report{Facts: []Fact{}, Unread: []string{}, Files: len(found)}
	if more {
		r.Unread = append(r.Unread, fmt.Sprintf("the files after the first %d", MaxEntries))
	}
	return r
}

func (r *Report) readAll(ctx context.Context, files loader.Backend, dir string, found []File, owner Owner) {
	linked := map[string]bool{}
	for _, file := range found {
		switch {
		case file.Leaves && !linked[file.Link]:
			linked[file.Link] = true
			r.Facts = append(r.Facts, Fact{Kind: Link, Value: file.Link, File: file.Name})
			r.Unread = append(r.Unread, file.Name+": it lies outside the folder")
		case file.Leaves:
		case file.Err != nil:
			r.Unread = append(r.Unread, file.Name+": "+file.Err.Error())
		default:
			r.read(ctx, files, path.Join(dir, file.Name), file.Name, owner)
		}
	}
}

// Sort puts facts in the order of their kinds, and keeps their order within each.
func Sort(facts []Fact) {
	kinds := Kinds()
	slices.SortStableFunc(facts, func(a, b Fact) int {
		return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
	})
}

// read returns the target of a link.
func (r *Report) read(ctx context.Context, files loader.Backend, at, name string, owner Owner) (target string) {
	file, err := files.Open(ctx, at)
	if errors.Is(err, loader.ErrIsFolder) && owner != IsSkill { // a second link to a folder that has been read
		return ""
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data = make([]byte, min(file.Size, maxScanned))
		_, err = io.ReadFull(file, data)
	}
	if err == nil {
		var facts []Fact
		facts, err = Scan(Content{Name: name, Data: data, Size: file.Size, Executable: file.Executable, Owner: owner})
		r.Facts = append(r.Facts, facts...)
	}
	if err == nil && file.Size > maxScanned {
		err = fmt.Errorf("only the first %d MB were read", maxScanned>>20)
	}
	if err != nil {
		r.Unread = append(r.Unread, name+": "+err.Error())
	}
	return file.Target
}
