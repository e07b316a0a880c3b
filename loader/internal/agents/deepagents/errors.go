package deepagents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// Unlisted has the warnings that Python's backend gives. It raises on a path that its root forbids.
func (p python) Unlisted(source agent.Listed, err error) agent.Reaction {
	inner := cmp.Or(source.Inner, source.Path)
	warn := func(cause string) agent.Reaction { return agent.Reaction{Cause: cause} }
	isLoop := errors.Is(err, storage.ErrLinkLoop)
	switch {
	case errors.Is(err, storage.ErrTraversal), errors.Is(err, storage.ErrOutsideRoot):
		return agent.Reaction{Crashes: true}
	case isLoop && source.RealPaths && path.IsAbs(inner): // only such a path is not resolved first
		return warn(fmt.Sprintf("Cannot list '%s': %s", inner, systemLoopText(source.Host)))
	case isLoop && p.catchesLinkErrors:
		return warn(fmt.Sprintf("Cannot list '%s': %s", inner, loopText(source.Python, source.Host)))
	case isLoop:
		return agent.Reaction{Crashes: true}
	case errors.Is(err, fs.ErrPermission):
		return warn(fmt.Sprintf("Listing of '%s' aborted: [Errno 13] Permission denied: '%s'", inner, source.Host))
	case !p.version.From("0.6.8"):
		return agent.Reaction{}
	case errors.Is(err, storage.ErrNotFolder):
		return warn(fmt.Sprintf("Path '%s': not_a_directory", inner))
	}
	return warn(fmt.Sprintf("Path '%s': path_not_found", inner))
}

// Looping links are an error of the whole source.
func (p python) Looping(source agent.Listed, links []string) agent.Reaction {
	var causes []string
	for _, link := range links {
		causes = append(causes,
			fmt.Sprintf("child error: cannot resolve '%s': %s", link, loopText(source.Python, link)))
	}
	slices.Sort(causes)
	return agent.Reaction{Crashes: !p.catchesLinkErrors && !source.RealPaths, Cause: strings.Join(causes, "\n")}
}

func loopText(python versions.Version, host string) string {
	if python.From("3.13") {
		return systemLoopText(host)
	}
	return fmt.Sprintf("Symlink loop from '%s'", host)
}

func systemLoopText(host string) string {
	return fmt.Sprintf("[Errno %d] Too many levels of symbolic links: '%s'", int(syscall.ELOOP), host)
}
