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
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// open resolves the flags. Of several agents, it opens the first.
func (a *app) open(ctx context.Context, sources []string) (setup *project.Setup, err error) {
	options := a.options
	options.Agent, options.Sources = strings.Join(a.agents, ","), sources
	a.whileWorking("the sources", func() { setup, err = project.Open(ctx, options, a.machine) })
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, setup.Close)
	if a.followsUser {
		if agent := usersAgent(ctx, setup); agent != "" {
			a.agents = []string{agent}
			return a.open(ctx, sources)
		}
	}
	if setup.Settings.Theme != "" && setup.Settings.Theme != "auto" {
		a.theme, err = themes.Named(setup.Settings.Theme)
	}
	return setup, err
}

// usersAgent is for a project that points to no agent: the one that last ran there, or else, if the project has no
// skills of its own, the one that the user has set up. Otherwise it is "".
func usersAgent(ctx context.Context, setup *project.Setup) string {
	s := setup.Settings
	if setup.Choice.IsPicked || s.Agents != nil || s.Sources != nil || s.Root.Spec != "" || s.Mounts != nil ||
		s.Typed.Demo ||
		s.Typed.Install != "" || s.File != "" || detect.BuildsOnLibrary(setup.Machine) {
		return ""
	}
	name := agentlog.LastAgent(ctx, setup)
	isTheProjects := func(source loader.Source) bool {
		below, isInside := hostpath.Relative(setup.HostPath(source.Path), setup.Root())
		return isInside && (setup.Root() != hostpath.Real(setup.Machine.Home) || !strings.HasPrefix(below, "."))
	}
	if name == "" && !slices.ContainsFunc(setup.Library.Sources, isTheProjects) {
		return detect.InHome(setup.Machine)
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
func (a *app) openAndLoad(ctx context.Context, sources []string) (*project.Setup, *loader.Snapshot, error) {
	setup, err := a.open(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := a.load(ctx, setup, setup.Library)
	return setup, snapshot, err
}

func (a *app) passOnNotices(setup *project.Setup) {
	for _, notice := range setup.Notices {
		if !a.noticed[notice] {
			a.noticed[notice] = true
			a.notice(notice)
		}
	}
}

// load passes on the set-up's notices, and reads the library.
func (a *app) load(ctx context.Context, setup *project.Setup, library loader.Library) (*loader.Snapshot, error) {
	a.passOnNotices(setup)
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
