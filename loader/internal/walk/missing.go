package walk

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// WhyMissing tries the usual ways in which the path of a source goes wrong.
func (s Source) WhyMissing(ctx context.Context) fault.SourceMissing {
	if strings.HasPrefix(strings.TrimPrefix(s.Path, "/"), "~") {
		return fault.SourceMissing{Tilde: true}
	}
	location := s.Store.Locate(s.Path)
	if rest := s.withoutRepeatedRoot(ctx, location.RealPaths); rest != "" {
		return fault.SourceMissing{Host: location.Host, FromRoot: rest}
	}
	missing := fault.SourceMissing{Flat: location.Flat, Near: s.nearestSibling(ctx)}
	if owner, _, _ := strings.Cut(s.Path, "/"); repositoryName.MatchString(s.Path) && location.RealPaths {
		if _, err := s.Store.List(ctx, owner); storage.Absent(err) {
			missing.Repository = s.Path
		}
	}
	if filepath.ToSlash(location.Host) != storage.Clean(s.Path) {
		missing.Host = location.Host
	}
	return missing
}

var repositoryName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]*/[\w.-]+$`)

func (s Source) withoutRepeatedRoot(ctx context.Context, realPaths bool) string {
	top := "/"
	if realPaths {
		top = "./"
	}
	root := filepath.ToSlash(s.Store.Locate(top).Host)
	parts := storage.Segments(s.Path)
	for n := len(parts); n > 0; n-- {
		if !strings.HasSuffix(root, "/"+path.Join(parts[:n]...)) {
			continue
		}
		rest := top + path.Join(parts[n:]...)
		if _, err := s.Store.List(ctx, rest); err == nil {
			return rest
		}
	}
	return ""
}

func (s Source) nearestSibling(ctx context.Context) string {
	parent := path.Dir(path.Clean(s.Path))
	above, _ := s.Store.List(ctx, parent) // without it there is no suggestion
	var siblings []string
	for _, entry := range above.Entries {
		if entry.IsDir {
			siblings = append(siblings, entry.Name)
		}
	}
	if near := spelling.Nearest(path.Base(s.Path), slices.Values(siblings)); len(near) > 0 {
		return path.Join(parent, near[0])
	}
	return ""
}
