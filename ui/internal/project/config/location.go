package config

import (
	"path"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
)

// Location is a folder, an archive or a URL, with where it was written.
type Location struct {
	Spec string
	// Dir is where a relative path starts.
	Dir string
	// Trusted is false for a file that was merely found, perhaps in someone else's checkout.
	Trusted bool
}

// Source is a location that the user gave as a folder of skills.
type Source struct {
	Label string
	Location
}

// Mount serves a prefix from another location.
type Mount struct {
	Prefix string
	Location
}

var urlStart = regexp.MustCompile(`^(state:|git:|git\+|[A-Za-z][\w+]+://|\w[\w.-]*@[\w.-]+:)`)

// Scheme is how a URL starts, in lower case, as in "s3://". It is "" for a path.
func (l Location) Scheme() string { return strings.ToLower(urlStart.FindString(l.Spec)) }

// Path is where a folder or an archive is on this machine.
func (l Location) Path() string { return hostpath.From(l.Dir, l.Spec) }

// IsArchive takes .skill too, which is a zip of one skill.
func (l Location) IsArchive() bool {
	extension := strings.ToLower(path.Ext(l.Spec))
	return (extension == ".zip" || extension == ".skill") && l.Scheme() == "" && !hostpath.IsFolder(l.Path())
}

// IsPacked reports whether it needs a backend of its own, since it is no folder of this machine.
func (l Location) IsPacked() bool { return l.Scheme() != "" || l.IsArchive() }

// Redact removes the credentials from any URL in spec.
func Redact(spec string) string {
	if !strings.Contains(spec, "://") {
		return spec
	}
	return git.Redact(spec)
}

// SplitSource reads [LABEL=]PATH. An equals sign within a path or URL is no separator.
func SplitSource(argument string) (label, path string) {
	label, path, found := strings.Cut(argument, "=")
	if !found || strings.ContainsAny(label, `/\`) || urlStart.MatchString(label) {
		return "", argument
	}
	return label, path
}
