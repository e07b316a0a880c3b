package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Remote is a repository elsewhere.
type Remote struct {
	// URL may be https, http, ssh, git or file, or USER@HOST:PATH. Without a Ref, it may be a forge's page of a folder.
	URL string
	// Ref is a branch, a tag or a full commit id, perhaps followed by :PATH. Empty means HEAD.
	Ref string
	// CacheDir holds one shallow clone for each commit, until it has gone unused for 30 days.
	CacheDir string
	// Anonymous sends none of the user's credentials, for a URL that the user did not type.
	Anonymous bool
}

const fetchTimeout = 10 * time.Minute

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// Fetch asks the remote what the ref is now, and clones that commit unless the cache has it.
// Its errors hold no credential. Close the result.
func Fetch(ctx context.Context, remote Remote) (*Commit, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, errors.New("git: the fetch timed out"))
	defer cancel()
	ref, below, _ := strings.Cut(remote.Ref, ":")
	refs, page := []string{cmp.Or(ref, "HEAD")}, ""
	if remote.Ref == "" {
		remote.URL, page = splitPage(remote.URL)
	}
	if page != "" {
		refs = refsIn(page)
	}
	dir, ref, err := remote.clone(ctx, refs)
	if page != "" {
		below = strings.TrimSuffix(strings.TrimPrefix(page, ref), "/SKILL.md")
	}
	if err != nil && ctx.Err() == nil {
		return nil, errors.New(remote.scrub(err.Error()))
	} else if err != nil {
		return nil, context.Cause(ctx)
	}
	return open(ctx, dir, []string{"GIT_DIR=" + dir}, "refs/cached:"+below)
}

var userInfo = regexp.MustCompile(`://[^\s]*@`)

// Redact removes the user, password and query from a URL.
func Redact(address string) string {
	address = userInfo.ReplaceAllString(address, "://")
	base, query, _ := strings.Cut(address, "?")
	if _, fragment, found := strings.Cut(query, "#"); found {
		return base + "#" + fragment
	}
	return base
}

func (r Remote) scrub(text string) string {
	text = userInfo.ReplaceAllString(text, "://")
	if parsed, err := url.Parse(r.URL); err == nil {
		password, _ := parsed.User.Password()
		for _, secret := range []string{cmp.Or(password, parsed.User.Username()), parsed.RawQuery} {
			if len(secret) > len("git") {
				text = strings.ReplaceAll(text, secret, "***")
			}
		}
	}
	return text
}

func (r Remote) environment() []string {
	env := []string{"GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_HTTP_LOW_SPEED_LIMIT=1",
		"GIT_HTTP_LOW_SPEED_TIME=30"}
	if r.Anonymous {
		// With no configuration and no home there is no credential helper, extra header or .netrc.
		env = append(env, "GIT_ALLOW_PROTOCOL=https:http:git:file", "GIT_CONFIG_GLOBAL="+os.DevNull,
			"GIT_CONFIG_NOSYSTEM=1",
			"GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=", "GIT_ASKPASS=", "SSH_ASKPASS=", "HOME="+r.CacheDir)
	}
	return env
}

// sshCommand is the user's own, with OpenSSH told never to ask for a password or about a host's key.
func sshCommand(configured string) []string {
	command := cmp.Or(os.Getenv("GIT_SSH_COMMAND"), configured)
	if command == "" && os.Getenv("GIT_SSH") == "" {
		command = "ssh"
	}
	env := []string{"SSH_ASKPASS_REQUIRE=never"}
	if program, options, _ := strings.Cut(command, " "); strings.TrimSuffix(filepath.Base(program), ".exe") == "ssh" {
		// The first value of an option is the one that counts.
		env = append(env, "GIT_SSH_COMMAND="+program+" -o BatchMode=yes -o ConnectTimeout=30 "+options)
	}
	return env
}

// clone takes the first of the refs that the remote has, and returns it with the folder of its clone.
func (r Remote) clone(ctx context.Context, refs []string) (dir, ref string, err error) {
	if err := checkRef(refs[0]); err != nil {
		return "", "", err
	}
	if r.URL == "" || strings.HasPrefix(r.URL, "-") || strings.Contains(r.URL, "://-") {
		return "", "", fmt.Errorf("%q is not a git URL", r.URL)
	}
	home := filepath.Join(r.CacheDir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(Redact(r.URL)))))
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", "", err
	}
	// Git works in a new empty repository, so that no checkout's configuration applies.
	scratch, err := os.MkdirTemp(home, partial)
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	env := append(r.environment(), "GIT_DIR="+scratch)
	git := func(args ...string) (string, error) { return run(ctx, scratch, env, args...) }
	configured, _ := git("config", "core.sshCommand") // it fails where that is unset
	env = append(env, sshCommand(configured)...)
	ref, id, name, err := r.resolve(git, refs)
	if err != nil || isCached(ctx, filepath.Join(home, id)) {
		return filepath.Join(home, id), ref, err
	}
	id, err = r.download(git, id, name)
	if err != nil {
		return "", "", err
	}
	prune(r.CacheDir)
	dir, err = publish(ctx, scratch, filepath.Join(home, id))
	return dir, ref, err
}

type runner func(args ...string) (string, error)

// resolve gives the ref with its commit, and its full name.
func (r Remote) resolve(git runner, refs []string) (ref, id, name string, err error) {
	if commitID.MatchString(refs[0]) {
		return refs[0], refs[0], refs[0], nil
	}
	listed, err := git(append([]string{"ls-remote", "--", r.URL}, refs...)...)
	if err != nil {
		return "", "", "", err
	}
	for _, ref := range refs {
		id, name = pickRef(listed, ref)
		if id != "" {
			return ref, id, name, nil
		}
	}
	return "", "", "", fmt.Errorf("%s has no branch or tag %q; a commit needs its full id", Redact(r.URL), refs[0])
}

// download returns the id of what came, since a branch may have moved meanwhile.
func (r Remote) download(git runner, id, name string) (string, error) {
	format := "sha1"
	if len(id) == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := git("init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return "", err
	}
	fetch := []string{"fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"}
	if _, err := git(append(fetch, "--", r.URL, "+"+name+":refs/cached")...); err != nil {
		return "", err
	}
	return git("rev-parse", "refs/cached")
}

// pickRef chooses among the lines of ls-remote as git would: the name itself, a tag, then a branch.
func pickRef(listed, ref string) (id, name string) {
	for _, name := range []string{ref, "refs/" + ref, "refs/tags/" + ref, "refs/heads/" + ref} {
		for line := range strings.SplitSeq(listed, "\n") {
			if id, found := strings.CutSuffix(line, "\t"+name); found && commitID.MatchString(id) {
				return id, name
			}
		}
	}
	return "", ""
}
