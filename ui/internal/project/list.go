package project

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/prompt/tokens"
)

// List is a snapshot in the form that list --json prints, with the checksum of each supporting file.
func (s *Setup) List(ctx context.Context, snapshot *loader.Snapshot) (*compare.List, error) {
	section := s.Section(snapshot)
	list := s.LazyList(ctx, snapshot, section.Text, nil)
	var filling sync.WaitGroup
	filling.Go(func() {
		s.InParallel(len(list.Skills), func(i int) {
			if !snapshot.Copies[i].IsAlone() {
				list.Fill(&list.Skills[i])
			}
		})
	})
	cost, err := new(tokens.Counter).Breakdown(ctx, snapshot, section)
	filling.Wait()
	if err != nil {
		return nil, err
	}
	for i := range list.Skills {
		list.Skills[i].Tokens = cost.BySkill[snapshot.Copies[i].Skill]
		list.Skills[i].Origin = s.OriginOf(snapshot, &snapshot.Copies[i]).Upstream()
	}
	for i := range list.Plugins {
		s.Updates(ctx).Describe(&list.Plugins[i].Plugin)
	}
	slices.Sort(list.Unread)
	list.KeepRaw()
	return list, nil
}

// LazyList reads a skill's files when it is asked to. It leaves out those for which skips, if set, gives a reason.
func (s *Setup) LazyList(
	ctx context.Context, snapshot *loader.Snapshot, prompt string, skips func(path string) string,
) *compare.List {
	list, files := compare.NewList(snapshot, prompt, s.Reports), s.Library.Backend
	list.Profile = s.ProfileName()
	sums := s.readOnDemand(ctx, list, skips)
	plugins := s.Holders(ctx, snapshot)
	list.Plugins = make([]compare.Plugin, len(plugins))
	if len(plugins) == 0 {
		return list
	}
	apart := s.reviewedApart(snapshot, plugins)
	s.InParallel(len(plugins), func(i int) {
		plugin := plugins[i]
		found, more := plugin.Files(ctx, files, func(name string) bool { return apart(name) || sums.skip(name) })
		list.Plugins[i] = compare.Plugin{
			Plugin: plugin, Files: sums.of(ctx, plugin.Name, plugin.Path, found, more),
			Unasked: sync.OnceValue(func() map[string]bool { return plugin.Unasked(ctx, files) }),
		}
	})
	return list
}

// readOnDemand lets a list read the files of its skills.
func (s *Setup) readOnDemand(ctx context.Context, list *compare.List, skips func(path string) string) *checksummer {
	sums := &checksummer{files: s.Library.Backend, list: list, skips: skips}
	list.HasFiles = true
	list.Read = func(name string) ([]byte, error) { return s.Read(ctx, name) }
	list.Fill = func(skill *compare.Skill) {
		everyFolder := func(inventory.File) bool { return true }
		found, more := inventory.Files(ctx, sums.files, skill.Path, inventory.MaxEntries, everyFolder)
		skill.Files = sums.of(ctx, skill.Name, path.Dir(skill.Path), found, more)
	}
	return sums
}

// DiffCopies compares all the files of a copy with those of the winner.
func (s *Setup) DiffCopies(ctx context.Context, winner, rival *loader.Copy) CopyDiff {
	list := &compare.List{}
	sums := s.readOnDemand(ctx, list, nil)
	skillOf := func(c *loader.Copy) *compare.Skill {
		own := sums.of(ctx, c.Name, c.Dir(), []inventory.File{{Name: path.Base(c.Path)}}, false)[0]
		return &compare.Skill{Name: c.Name, Path: c.Path, SHA256: own.SHA256}
	}
	changes := compare.Copies(list, skillOf(winner), skillOf(rival))
	return CopyDiff{Copy: rival, Changes: changes, Unread: list.Unread}
}

// checksummer reads files for a list, and notes there what it leaves out.
type checksummer struct {
	files loader.Backend
	skips func(path string) string
	mutex sync.Mutex
	list  *compare.List
}

func (c *checksummer) leaveOut(phrase string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if unread := c.list.Unread; !slices.Contains(unread[max(len(unread)-10, 0):], phrase) {
		c.list.Unread = append(unread, phrase)
	}
}

func (c *checksummer) skip(name string) bool {
	if c.skips == nil || c.skips(name) == "" {
		return false
	}
	c.leaveOut(c.skips(name))
	return true
}

// of takes the files that were found in the folder of a skill or a plugin.
func (c *checksummer) of(ctx context.Context, owner, dir string, found []inventory.File, more bool) []compare.File {
	if more {
		c.leaveOut(fmt.Sprintf("the files of %s after the first %d", owner, inventory.MaxEntries))
	}
	summed := make([]compare.File, 0, len(found))
	for _, file := range found {
		at, err := path.Join(dir, file.Name), file.Err
		if c.skip(at) {
			continue
		}
		next := compare.File{Name: file.Name, Link: file.Link, Leaves: file.Leaves}
		if err == nil {
			next.SHA256, next.Executable, err = inventory.Checksum(ctx, c.files, at)
		}
		if err != nil && !errors.Is(err, loader.ErrIsFolder) && !errors.Is(err, loader.ErrDangling) {
			next.SHA256 = ""
			c.leaveOut(fmt.Sprintf("%s (%v)", path.Join(owner, file.Name), err))
		}
		summed = append(summed, next)
	}
	return summed
}

// Fill reads the files of all skills at once, but for those that skips accepts.
func (s *Setup) Fill(list *compare.List, skips func(*compare.Skill) bool) {
	s.InParallel(len(list.Skills), func(i int) {
		if skill := &list.Skills[i]; skips == nil || !skips(skill) {
			list.Fill(skill)
		}
	})
}

// InParallel runs so much work at once as suits the backend.
func (s *Setup) InParallel(count int, work func(i int)) {
	const remoteRequests, batch = 32, 64
	var group errgroup.Group
	size := min(batch, count/batch+1)
	group.SetLimit(runtime.GOMAXPROCS(0))
	if s.Store.IsRemote {
		group.SetLimit(remoteRequests)
		size = 1
	}
	for first := 0; first < count; first += size {
		group.Go(func() error {
			for i := first; i < min(first+size, count); i++ {
				work(i)
			}
			return nil
		})
	}
	_ = group.Wait() // no work fails
}

// Inventory reads all the files of each copy.
func (s *Setup) Inventory(ctx context.Context, copies []*loader.Copy) []inventory.Report {
	reports := make([]inventory.Report, len(copies))
	s.InParallel(len(copies), func(i int) { reports[i] = inventory.Of(ctx, s.Library.Backend, copies[i].Path) })
	return reports
}

// CopyDiff holds a copy's files against those of the winner, which counts as the earlier side.
type CopyDiff struct {
	Copy    *loader.Copy
	Changes []compare.Change
	// Unread names the files that could not be compared.
	Unread []string
}

// Fingerprint is the same for two copies only if all their files are. It is "" if some could not be read.
func (s *Setup) Fingerprint(ctx context.Context, c *loader.Copy) string {
	list, skill := &compare.List{}, &compare.Skill{Name: c.Name, Path: c.Path}
	if !c.IsAlone() {
		s.readOnDemand(ctx, list, nil)
		list.Fill(skill)
	}
	if list.Unread != nil || c.SHA256 == [sha256.Size]byte{} {
		return ""
	}
	sum := sha256.New()
	sum.Write(c.SHA256[:])
	for _, file := range skill.Files {
		fmt.Fprintf(sum, "%q %s %t\n", file.Name, file.SHA256, file.Executable)
	}
	return string(sum.Sum(nil))
}
