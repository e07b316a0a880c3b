package loader

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/skillscope/skillscope/loader/rules"
)

// loadErrors is what an agent does about a source that it cannot read. Most stay silent.
type loadErrors struct {
	// python turns failures into warnings, and raises on a path that its root forbids.
	python         bool
	reportsMissing bool
	raisesOnLinks  bool
	// resolvesSources is for an agent that resolves each on the host first, which raises on a loop before Python 3.13.
	resolvesSources bool
}

func (s *scan) report(rule rules.Rule, message, fix string) {
	s.layer.problem = message
	s.layer.findings = append(s.layer.findings, finding(rule, s.source.Path, 0, message, fix))
}

func loadWarning(source Source, cause string) string {
	return fmt.Sprintf("Cannot load skills from '%s': %s", source.Path, cause)
}

// explainSource records why a source could not be listed, and what the agent would tell the model.
func (s *scan) explainSource(err error) {
	traits, inner := s.agent.loadErrors, cmp.Or(s.location.Inner, s.source.Path)
	cause := ""
	switch {
	case unavailable(err):
		s.fail(err)
	case errors.Is(err, ErrTraversal), errors.Is(err, ErrOutsideRoot):
		rule, outcome := rules.SourceUnreadable, ""
		if traits.python {
			rule, outcome = rules.CrashesAgent, "; the agent raises an error, and stops"
		}
		s.report(rule, fmt.Sprintf("the source is %v%s", rootCause(err), outcome), "Choose a root that holds the source, and write the path from there.")
	case errors.Is(err, ErrLinkLoop):
		rule := rules.SourceUnreadable
		resolves := !s.location.RealPaths || !path.IsAbs(inner)
		if resolves && traits.raisesOnLinks || traits.resolvesSources && s.location.RealPaths && !parseVersion(s.agent.Python).from("3.13") {
			rule = rules.CrashesAgent
		} else if resolves {
			cause = fmt.Sprintf("Cannot list '%s': %s", inner, s.loopText(s.location.Host))
		} else {
			cause = fmt.Sprintf("Cannot list '%s': %s", inner, systemLoopText(s.location.Host))
		}
		s.report(rule, "the source is "+ErrLinkLoop.Error(), rules.Symlink.Remedy())
	case errors.Is(err, fs.ErrPermission):
		s.report(rules.SourceUnreadable, "there is no permission to list the source", "Let the agent's user read it: chmod a+rx")
		cause = fmt.Sprintf("Listing of '%s' aborted: [Errno 13] Permission denied: '%s'", inner, s.location.Host)
	case errors.Is(err, ErrNotFolder):
		s.report(rules.SourceUnreadable, "the source is a file, not a folder", "Name the folder that holds the skills' folders.")
		if traits.reportsMissing {
			cause = fmt.Sprintf("Path '%s': not_a_directory", inner)
		}
	default:
		if s.layer.missing = true; !s.source.Optional {
			message, fix := s.explainMissing()
			s.report(rules.SourceUnreadable, message, fix)
		}
		if traits.reportsMissing && !s.source.created {
			cause = fmt.Sprintf("Path '%s': path_not_found", inner)
		}
	}
	if s.location.Flat {
		s.layer.problem = "" // to the agent, a prefix with no files is just empty
	} else if cause != "" && traits.python {
		s.layer.warning = loadWarning(s.source, cause)
	}
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// explainMissing tries the usual ways in which a path goes wrong.
func (s *scan) explainMissing() (message, fix string) {
	typed := s.source.Path
	exists := func(dir string) bool { _, err := s.backend.List(s.ctx, dir); return err == nil }
	if strings.HasPrefix(strings.TrimPrefix(typed, "/"), "~") {
		return `the source does not exist: the agent does not expand "~"`, `Write the full path. Only a shell expands "~", and only outside quotes.`
	}
	if root := filepath.ToSlash(Locate(s.backend, "/").Host); !s.location.RealPaths && root != "" {
		parts := segments(typed)
		for n := len(parts); n > 0; n-- {
			rest := "/" + path.Join(parts[n:]...)
			if strings.HasSuffix(root, "/"+path.Join(parts[:n]...)) && exists(rest) {
				return "the source does not exist: its path repeats the root, so the agent looks in " + s.location.Host,
					"Write it from the root:\n" + rest
			}
		}
	}
	message = "the source does not exist"
	if s.location.Flat {
		message = "no file lies below the source, so the agent finds it empty"
	} else if s.location.Host != "" && filepath.ToSlash(s.location.Host) != path.Clean(typed) {
		message += " at " + s.location.Host
	}
	above, _ := s.backend.List(s.ctx, path.Dir(path.Clean(typed)))
	var siblings []string
	for _, entry := range above.Entries {
		if entry.IsDir {
			siblings = append(siblings, entry.Name)
		}
	}
	if near := nearest(path.Base(typed), slices.Values(siblings)); len(near) > 0 {
		return message, "Did you mean:\n" + path.Join(path.Dir(path.Clean(typed)), near[0])
	}
	return message, "Create the folder, or correct the path."
}

// explainLoops records looping links among a source's children, which Python reports as an error of the source.
func (s *scan) explainLoops(entries []Entry) {
	var causes []string
	for _, entry := range entries {
		if entry.Link == nil || !errors.Is(entry.Link.Err, ErrLinkLoop) || !s.agent.loadErrors.python {
			continue
		}
		host := cmp.Or(Locate(s.backend, s.layer.dir.Path).Host, s.layer.dir.Path) + "/" + entry.Name
		causes = append(causes, fmt.Sprintf("child error: cannot resolve '%s': %s", host, s.loopText(host)))
		if s.agent.loadErrors.raisesOnLinks && !s.location.RealPaths {
			s.report(rules.CrashesAgent, quoted(entry.Name)+" is a link that loops; this release does not catch the error, and stops", rules.Symlink.Remedy())
		} else if s.layer.problem == "" {
			s.report(rules.SourceUnreadable, quoted(entry.Name)+" is a link that loops, which the agent reports as an error of the whole source",
				rules.Symlink.Remedy())
		}
	}
	if slices.Sort(causes); len(causes) > 0 {
		s.layer.warning = loadWarning(s.source, strings.Join(causes, "\n"))
	}
}

func (s *scan) loopText(host string) string {
	if parseVersion(s.agent.Python).from("3.13") {
		return systemLoopText(host)
	}
	return fmt.Sprintf("Symlink loop from '%s'", host)
}

func systemLoopText(host string) string {
	return fmt.Sprintf("[Errno %d] Too many levels of symbolic links: '%s'", int(syscall.ELOOP), host)
}
