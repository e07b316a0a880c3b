package switches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Trial is a library as it would be once some wishes are written to the agent's settings. It must not be modified.
type Trial struct {
	*loader.Snapshot
	Base  *loader.Snapshot
	Scope loader.Scope
	// Changed are the wishes that differ from what is so, by name.
	Changed []Wish
	// Files are those that change.
	Files []File
	// Obstacles say, for each wish that the change does not bring about, what wins over it.
	Obstacles []string

	wishes, changes Wishes
}

// File is a settings file that a trial changes.
type File struct {
	*loader.SettingsFile
	Scope loader.Scope
	// WouldBeCommitted is true of a new file that is only the user's, in a repository that does not ignore it.
	WouldBeCommitted bool
}

// ChangeTo is the wish that changes a copy, if any.
func (t *Trial) ChangeTo(c *loader.Copy) (Wish, bool) { return t.changes.For(t.Snapshot, c) }

// Try edits the settings in memory, and has the agent read them as it would from disk. So the trial is what writing
// them gives. An empty scope is the default one. An earlier trial, which may be nil, saves reading skills again.
func Try(
	ctx context.Context, setup *project.Setup, base *loader.Snapshot, wishes Wishes, scope string, earlier *Trial,
) (*Trial, error) {
	switches, err := Switches(setup)
	if err != nil {
		return nil, err
	}
	t := &Trial{Snapshot: base, Base: base, wishes: wishes}
	t.Scope, err = findScope(setup, switches, scope)
	if err != nil {
		return nil, err
	}
	// A scope that the user has named gets the setting even where another file already has that effect.
	t.Changed = changing(base, wishes, scope != "" && len(switches.Scopes) > 1)
	t.changes = Wishes{}.With(t.Changed...)
	isAffected := func(c *loader.Copy) bool {
		_, isWished := wishes.For(base, c)
		return isWished
	}
	if earlier != nil && earlier.Base == base && earlier.Scope == t.Scope && len(earlier.Sources) == len(base.Sources) {
		t.Snapshot, isAffected = earlier.Snapshot, func(c *loader.Copy) bool {
			now, _ := wishes.For(base, c)
			then, _ := earlier.wishes.For(base, c)
			return now.State != then.State || now.Scope != then.Scope
		}
	}
	if err := t.apply(ctx, setup, switches, isAffected); err != nil {
		return nil, err
	}
	// Switching a skill on normally takes its setting out. If it is still off after that, another file switches it off
	// too, so an explicit "on" is written to overrule that file.
	unmet, insists := t.unmet(), false
	for i := range t.Changed {
		wish := &t.Changed[i]
		if c := unmet[wish.key()]; wish.IsPlugin {
			// Some plugins are known to the agent only while a setting names them.
			isIts := func(source loader.SourceState) bool { return source.Plugin == wish.Name }
			wish.Insists = wish.State == loader.StateOn && (c != nil || !slices.ContainsFunc(t.Sources, isIts))
		} else if c != nil {
			r := c.Restriction()
			wish.Insists = wish.State == loader.StateOn && r.Path != c.Path && !r.Placeless
		}
		insists = insists || wish.Insists
	}
	if insists {
		err = t.apply(ctx, setup, switches, func(c *loader.Copy) bool { return c.State() != loader.StateOn })
	}
	err = cmp.Or(err, t.findObstacles(setup, switches))
	if err != nil || scope != "" {
		return t, cmp.Or(err, ctx.Err())
	}
	// A setting that would hide nothing is not written, since switching the skill on would not take it out again.
	unmet, count := t.unmet(), len(t.Changed)
	t.Changed = slices.DeleteFunc(t.Changed, func(wish Wish) bool {
		return wish.State != loader.StateOn &&
			unmet[wish.key()] != nil
	})
	if len(t.Changed) < count {
		t.changes = Wishes{}.With(t.Changed...)
		err = t.apply(ctx, setup, switches, isAffected)
	}
	return t, cmp.Or(err, ctx.Err())
}

func findScope(setup *project.Setup, switches *loader.Switches, name string) (loader.Scope, error) {
	var names []string
	for _, scope := range switches.Scopes {
		names = append(names, scope.Name)
		if scope.Name == name || name == "" {
			return scope, nil
		}
	}
	return loader.Scope{}, fmt.Errorf("%s reads no such setting in the scope %s; it has %s", setup.Library.Agent.Title,
		name,
		text.List(names))
}

func changing(base *loader.Snapshot, wishes Wishes, all bool) (changed []Wish) {
	seen := map[string]bool{}
	for i := range base.Copies {
		c := &base.Copies[i]
		wish, ok := wishes.For(base, c)
		isNew := wish.State != c.State() && wish.decides(c)
		isNew = isNew || wish.State == loader.StateOff && c.Restriction().IsForUser
		if ok && c.Status == loader.Active && !seen[wish.key()] && (all || isNew) {
			seen[wish.key()], changed = true, append(changed, wish)
		}
	}
	slices.SortStableFunc(changed, func(a, b Wish) int { return strings.Compare(a.Name, b.Name) })
	return changed
}

// decides reports whether a wish determines a copy's state. Switching a plugin on does not, if the skill's own file or
// a setting for its name keeps it from the model.
func (w Wish) decides(c *loader.Copy) bool {
	return !w.IsPlugin || w.State == loader.StateOff || c.Restriction().OfPlugin
}

func (t *Trial) apply(
	ctx context.Context, setup *project.Setup, switches *loader.Switches, isAffected func(*loader.Copy) bool,
) error {
	t.Files = nil
	for _, scope := range switches.Scopes {
		var wishes []loader.Wish
		for _, wish := range t.Changed {
			if cmp.Or(wish.Scope, t.Scope.Name) == scope.Name {
				wishes = append(wishes, wish.Wish)
			}
		}
		if wishes != nil {
			switches.Write(scope, wishes, func(path string) *loader.SettingsFile { return t.open(setup, scope, path) })
		}
	}
	t.Files = slices.DeleteFunc(t.Files, func(f File) bool { return f.Before == f.After && f.Err == nil })
	for i, file := range t.Files {
		if err := cmp.Or(file.Err, file.refusal()); err != nil {
			return fmt.Errorf("%s is not changed: %w", setup.Machine.Abbreviate(file.Path), err)
		}
		if file.Scope.Name == "local" && !hostpath.IsFile(file.Path) && host.Holder(file.Scope.Project, ".git") != "" {
			ignored := git.Ignored(ctx, file.Scope.Project, []string{hostpath.RealOnceMade(file.Path)})
			t.Files[i].WouldBeCommitted = len(ignored) == 0
		}
	}
	t.Snapshot = t.Replan(ctx, discover(ctx, setup, t.Files), isAffected)
	return nil
}

// open reads each file once.
func (t *Trial) open(setup *project.Setup, scope loader.Scope, path string) *loader.SettingsFile {
	const limit = 16 << 20
	if at := slices.IndexFunc(t.Files, func(f File) bool { return f.Path == path }); at >= 0 {
		return t.Files[at].SettingsFile
	}
	data, err := setup.Machine.ReadFile(path, limit)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	file := &loader.SettingsFile{Path: path, Before: string(data), After: string(data), Err: err}
	t.Files = append(t.Files, File{SettingsFile: file, Scope: scope})
	return file
}

// refusal says why the file of a project's scope may not be written, or is nil.
func (f File) refusal() error {
	target := hostpath.RealOnceMade(f.Path)
	switch {
	case f.Path != f.Scope.Path || f.Scope.Project == "":
	case f.Scope.WhyIgnored != "":
		return errors.New("the agent does not read it, since " + f.Scope.WhyIgnored)
	case !hostpath.Within(target, hostpath.Real(f.Scope.Project)):
		// Whoever wrote the repository could have pointed it at any file of the user's.
		return errors.New("a link leads out of the project, to " + target)
	}
	return nil
}

func discover(ctx context.Context, setup *project.Setup, files []File) loader.Plan {
	if setup.Found.Origin != sources.Own {
		return setup.Library.Agent.Settings(ctx, overlay{setup.Machine.Files(), files}, setup.Machine.Environment)
	}
	return setup.PlanOver(ctx, overlay{setup.Store.Backend, files})
}

// overlay is a backend in which some files have changed.
type overlay struct {
	loader.Backend
	files []File
}

func (o overlay) Locate(name string) loader.Location { return loader.Locate(o.Backend, name) }

func (o overlay) Open(ctx context.Context, name string) (loader.File, error) {
	for _, file := range o.files {
		if filepath.ToSlash(file.Path) == name {
			return loader.File{ReadCloser: io.NopCloser(strings.NewReader(file.After)),
				Size: int64(len(file.After))}, nil
		}
	}
	return o.Backend.Open(ctx, name)
}

// Changes are for the writer. A file that has nothing left is deleted, unless it is a link.
func (t *Trial) Changes() (changes []edit.Change) {
	for _, file := range t.Files {
		change := edit.Change{
			Path: hostpath.RealOnceMade(file.Path), Before: []byte(file.Before), After: []byte(file.After),
			IsNew: file.Before == "" && !hostpath.IsFile(file.Path), IsAtomic: true,
		}
		info, err := os.Lstat(file.Path)
		change.Deletes = file.After == "" && err == nil && info.Mode().IsRegular()
		if file.After == "" && !change.Deletes && filepath.Ext(file.Path) != ".toml" {
			change.After = []byte("{}\n")
		}
		changes = append(changes, change)
	}
	return changes
}
