package walk

import (
	"bytes"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Gap is a place where a checkout has something else than what its author put there.
type Gap struct {
	Path  string
	Cause fault.Cause
}

// maxStandInBytes is the most that an LFS pointer may have, by its specification.
const maxStandInBytes = 1024

var linkText = regexp.MustCompile(`^(\.\.?/|/)[^\n\x00]*$|^[\w.@-]+(/[\w.@-]+)+/?$|^[\w.-]+\.md$`)

// StandIn tells a file that git left in the place of a link, or of content kept in LFS. It is nil for any other.
func StandIn(data []byte) fault.Cause {
	switch {
	case len(data) > maxStandInBytes:
	case bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")):
		return fault.LFSPointer{}
	case bytes.IndexByte(data, '\n') < 0 && linkText.Match(data):
		return fault.LinkAsText{Target: string(data)}
	}
	return nil
}

// StandInAt is StandIn for the file at a path.
func StandInAt(ctx context.Context, store storage.Store, name string) fault.Cause {
	data, _ := storage.ReadFile(ctx, store, name, maxStandInBytes) // one that cannot be read is none
	return StandIn(data)
}

// noteLinkAsText looks at a file in the source that may have been a link to a skill's folder.
func (v *Visitor) noteLinkAsText(at place) {
	if link, isLink := StandInAt(v.ctx, v.walk.Store, at.shown).(fault.LinkAsText); isLink {
		v.Gaps = append(v.Gaps, Gap{at.shown, link})
	}
}

// noteEmpty looks at a child of the source in which nothing is listed.
func (v *Visitor) noteEmpty(dir place) {
	switch listed, err := v.walk.Store.List(v.ctx, dir.shown); {
	case errors.Is(err, storage.ErrSubmodule):
		v.Gaps = append(v.Gaps, Gap{dir.shown, fault.EmptyFolder{Submodule: true}})
	case err == nil && len(listed.Entries) == 0 && dir.relative == path.Base(dir.relative) && !IsHidden(dir.relative):
		v.Gaps = append(v.Gaps, Gap{dir.shown, fault.EmptyFolder{}})
	}
}

// sourceExtensions are of files that no one keeps in LFS, and so need not be opened.
var sourceExtensions = []string{
	"", ".md", ".py", ".sh", ".js", ".mjs", ".ts", ".tsx", ".ps1", ".go", ".cs", ".java", ".rb", ".txt", ".yaml",
	".yml",
	".toml", ".html", ".css", ".xsd", ".xml",
}

// notePointers reports the first LFS pointer among a skill's supporting files. It skips remote backends, where each
// file would cost a request.
func (v *Visitor) notePointers(dir place, entries []storage.Entry) {
	for _, entry := range entries {
		if v.walk.location.Remote || v.pointerChecks <= 0 {
			return
		}
		if entry.IsDir || slices.Contains(sourceExtensions, strings.ToLower(path.Ext(entry.Name))) {
			continue
		}
		v.pointerChecks--
		name := storage.Join(dir.shown, entry.Name)
		if pointer, is := StandInAt(v.ctx, v.walk.Store, name).(fault.LFSPointer); is {
			v.Gaps, v.pointerChecks = append(v.Gaps, Gap{name, pointer}), 0
		}
	}
}
