package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/detect"
	"github.com/skillscope/skillscope/ui/internal/history"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// open resolves the flags. Of several agents, it opens the first.
func (a *app) open(ctx context.Context, sources []string) (w *workspace.Workspace, err error) {
	options := a.options
	options.Agent, options.Sources = strings.Join(a.agents, ","), sources
	a.whileWorking("the sources", func() { w, err = workspace.Open(ctx, options, a.machine) })
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, w.Close)
	if a.followsUser {
		if agent := usersAgent(ctx, w); agent != "" {
			a.agents = []string{agent}
			return a.open(ctx, sources)
		}
	}
	if w.Settings.Theme != "" && w.Settings.Theme != "auto" {
		a.theme, err = themes.Named(w.Settings.Theme)
	}
	return w, err
}

// usersAgent is for a project that points to no agent: the one that last ran there, or else, if the project has no
// skills of its own, the one that the user has set up. Otherwise it is "".
func usersAgent(ctx context.Context, w *workspace.Workspace) string {
	s := w.Settings
	if w.Choice.IsPicked || s.Agents != nil || s.Sources != nil || s.Root.Spec != "" || s.Mounts != nil ||
		s.Typed.Demo ||
		s.Typed.Install != "" || s.File != "" || detect.BuildsOnLibrary(w.Machine) {
		return ""
	}
	name := history.LastAgent(ctx, w)
	isTheProjects := func(source loader.Source) bool {
		below, isInside := hostpath.Relative(w.HostPath(source.Path), w.Root())
		return isInside && (w.Root() != hostpath.Real(w.Machine.Home) || !strings.HasPrefix(below, "."))
	}
	if name == "" && !slices.ContainsFunc(w.Library.Sources, isTheProjects) {
		return detect.InHome(w.Machine)
	}
	return name
}

// whileWorking shows that something is being read, if that takes long.
func (a *app) whileWorking(what string, work func()) {
	a.withProgress(func() string { return "loading… " + what }, work)
}

func (a *app) withProgress(progress func() string, work func()) {
	done, shown := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(shown)
		a.showProgress(done, progress)
	}()
	work()
	close(done)
	<-shown
}

// openAndLoad is how most commands start.
func (a *app) openAndLoad(ctx context.Context, sources []string) (*workspace.Workspace, *loader.Snapshot, error) {
	w, err := a.open(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := a.load(ctx, w, w.Library)
	return w, snapshot, err
}

func (a *app) passOnNotices(w *workspace.Workspace) {
	for _, notice := range w.Notices {
		if !a.noticed[notice] {
			a.noticed[notice] = true
			a.notice(notice)
		}
	}
}

// load passes on the workspace's notices, and reads the library.
func (a *app) load(ctx context.Context, w *workspace.Workspace, library loader.Library) (*loader.Snapshot, error) {
	a.passOnNotices(w)
	job := loader.Start(ctx, library)
	a.showProgress(job.Done(), func() string {
		return "loading… " + text.Count(len(job.Snapshot().Copies), "file") + " read"
	})
	return job.Wait(), ctx.Err()
}

// showProgress keeps a line on a terminal until the work is done, once the wait is noticeable.
func (a *app) showProgress(done <-chan struct{}, progress func() string) {
	const noticeable = 400 * time.Millisecond
	file, isFile := a.stderr.(*os.File)
	if !isFile || !term.IsTerminal(file.Fd()) {
		return
	}
	for shown := false; ; shown = true {
		select {
		case <-done:
			if shown {
				fmt.Fprint(file, "\r"+ansi.EraseEntireLine)
			}
			return
		case <-time.After(noticeable):
			fmt.Fprintf(file, "\r%s%s; ctrl+c cancels", ansi.EraseEntireLine, progress())
		}
	}
}
