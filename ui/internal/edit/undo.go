package edit

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// Done is changes that have been made. Undo takes them back.
type Done struct {
	changes []Change
	// folders are those that were made for new files, the outermost first.
	folders []string
}

// Failure is a file that could not be written.
type Failure struct {
	Path  string
	Cause error
}

func (f Failure) Error() string { return f.Path + " is not written: " + f.Cause.Error() }

// ApplyAll makes all the changes, or none.
func ApplyAll(changes []Change) (done Done, err error) {
	for _, change := range changes {
		for _, dir := range slices.Backward(hostpath.Upward(filepath.Dir(change.target()))) {
			if !hostpath.IsFolder(dir) {
				done.folders = append(done.folders, dir)
			}
		}
		if info, err := os.Stat(change.Path); err == nil && change.Deletes {
			change.mode = info.Mode().Perm()
		}
		if err := change.Apply(); err != nil {
			return Done{}, errors.Join(Failure{change.Path, err}, done.Undo())
		}
		done.changes = append(done.changes, change)
	}
	return done, nil
}

// Undo refuses, and changes nothing, if one of the files has changed since.
func (d Done) Undo() error {
	var opposites []Change
	for _, change := range slices.Backward(d.changes) {
		opposites = append(opposites, change.opposite())
	}
	if opposites != nil {
		if _, err := ApplyAll(opposites); err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(d.folders) {
		_ = os.Remove(dir) // one that has gained a file stays
	}
	return nil
}

func (c Change) opposite() Change {
	opposite := Change{Path: c.Path, Before: c.After, After: c.Before, LinkTo: c.LinkTo, IsAtomic: c.IsAtomic,
		mode: c.mode}
	switch {
	case c.Deletes:
		opposite.IsNew = true
	case c.IsNew || c.LinkTo != "":
		opposite.Deletes = true
	case c.NewName != "":
		opposite.Path = c.target()
		opposite.NewName, _ = filepath.Rel(filepath.Dir(c.target()), c.Path) // both are absolute
	}
	return opposite
}

// remove deletes a file or a link, if it is still what was read.
func (c Change) remove() error {
	if c.LinkTo != "" {
		if target, err := os.Readlink(c.Path); err != nil || filepath.ToSlash(target) != c.LinkTo {
			return errChanged
		}
		return os.Remove(c.Path)
	}
	// A change to the same text makes all the checks, and writes nothing.
	if err := (Change{Path: c.Path, Before: c.Before, After: c.Before}).Apply(); err != nil {
		return err
	}
	return os.Remove(c.Path)
}
