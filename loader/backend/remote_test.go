package backend_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/backend/s3"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func manySkills(count int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("/lib/s%d/SKILL.md",
			i)] = fmt.Sprintf("---\nname: s%d\ndescription: Does one job.\n---\nDo it.\n", i)
	}
	return files
}

func loadLib(t testing.TB, b loader.Backend) *loader.Snapshot {
	return loader.Load(t.Context(), loader.Library{Backend: b, Sources: []loader.Source{{Path: "/lib"}}})
}

func TestS3Faults(t *testing.T) {
	deny := func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<Error><Code>AccessDenied</Code><Message>not for test-key with test-secret</Message></Error>")
	}
	cutOff := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
		fmt.Fprint(w, "---\nname: s1\ndescription: half\n---\n")
	}
	busy := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
	stall := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for name, c := range map[string]struct {
		fault    http.HandlerFunc
		times    int32
		complete bool
	}{"denied": {deny, 99, false}, "cut off": {cutOff, 99, false}, "stalled": {stall, 99, false},
		"cut off once": {cutOff, 1, true}, "busy once": {busy, 1, true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var faults atomic.Int32
			config := inBucket(t, manySkills(3), func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if strings.HasSuffix(r.URL.Path, "/s1/SKILL.md") && faults.Add(1) <= c.times {
						c.fault(w, r)
					} else {
						next.ServeHTTP(w, r)
					}
				})
			})
			if name == "stalled" {
				config.Timeout = 300 * time.Millisecond
			}
			snapshot := loadLib(t, must(s3.New("bucket", "prefix", config)))
			if err := snapshot.Err(); c.complete && (err != nil || len(snapshot.Listed) != 3) ||
				!c.complete && !errors.Is(err, loader.ErrIncomplete) {
				t.Errorf("%d skills, %v", len(snapshot.Listed), err)
			}
			if said := fmt.Sprint(snapshot.Err(), snapshot.Warnings); strings.Contains(said, "test-") {
				t.Errorf("a credential is in %s", said)
			}
		})
	}
}

func TestS3ReadsEveryPage(t *testing.T) {
	listed := must(must(s3.New("bucket", "prefix", inBucket(t, manySkills(1100), nil))).List(t.Context(), "/lib"))
	if len(listed.Entries) != 1100 {
		t.Error(len(listed.Entries))
	}
}

func TestS3Profiles(t *testing.T) {
	home := onDisk(t, map[string]string{
		".aws/credentials": "[team]\naws_access_key_id = id\naws_secret_access_key = se#cret\n",
		".aws/config":      "[profile team]\nregion = eu-west-1\nendpoint_url = http://127.0.0.1:1\n[profile program]\ncredential_process = touch ran\n",
	})
	env := map[string]string{"HOME": home, "AWS_PROFILE": "team", "AWS_REGION": "us-east-2"}
	getenv := func(name string) string { return env[name] }
	if got := must(s3.FromEnvironment(getenv)); got != (s3.Config{Endpoint: "http://127.0.0.1:1", Region: "us-east-2",
		AccessKey: "id", SecretKey: "se#cret"}) {
		t.Errorf("%+v", got)
	}
	for _, env["AWS_PROFILE"] = range []string{"program", "absent"} {
		if _, err := s3.FromEnvironment(getenv); err == nil {
			t.Errorf("the profile %s was accepted", env["AWS_PROFILE"])
		}
	}
}

// BenchmarkS3 loads 1,000 skills with 20 ms added to each request, beside the least that one request for each would
// take in turn.
func BenchmarkS3(b *testing.B) {
	const count, delay = 1000, 20 * time.Millisecond
	bucket := must(s3.New("bucket", "prefix", inBucket(b, manySkills(count), func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(delay)
			next.ServeHTTP(w, r)
		})
	})))
	for b.Loop() {
		if snapshot := loadLib(b, bucket); len(snapshot.Listed) != count {
			b.Fatal(snapshot.Err())
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(count*delay), "x-serial")
}

func TestGitClonesAtOnceAndAfterAnInterruption(t *testing.T) {
	origin := commit(t, onDisk(t, manySkills(2)))
	remote := git.Remote{URL: "file://" + filepath.ToSlash(origin), Ref: "main", CacheDir: t.TempDir()}
	count := func() int { return len(loadLib(t, closing(t, must(git.Fetch(t.Context(), remote)))).Listed) }
	var clones sync.WaitGroup
	for range 4 {
		clones.Go(func() {
			if n := count(); n != 2 {
				t.Errorf("%d skills", n)
			}
		})
	}
	clones.Wait()
	cached := must(filepath.Glob(remote.CacheDir + "/*/*"))
	if len(cached) != 1 {
		t.Fatalf("the cache holds %v", cached)
	}
	// What a killed process leaves behind, and a branch that has moved.
	if err := errors.Join(os.Mkdir(filepath.Dir(cached[0])+"/partial-1", 0o755),
		os.RemoveAll(origin+"/lib/s1")); err != nil {
		t.Fatal(err)
	}
	commit(t, origin)
	if count() != 1 {
		t.Error("the cache hid the new commit")
	}
}

func TestGitTakesNothingAsAnOptionOrCommand(t *testing.T) {
	origin := commit(t, onDisk(t, manySkills(1)))
	marker := filepath.Join(t.TempDir(), "ran")
	for _, remote := range []git.Remote{{URL: "--upload-pack=touch " + marker},
		{URL: origin, Ref: "--upload-pack=touch " + marker},
		{URL: "ext::touch " + marker}, {URL: origin, Ref: "absent"}} {
		remote.CacheDir = t.TempDir()
		if _, err := git.Fetch(t.Context(), remote); err == nil {
			t.Errorf("%+v was accepted", remote)
		}
	}
	if _, err := git.Open(t.Context(), origin, "--output="+marker); err == nil {
		t.Error("an option was accepted as a ref")
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a command ran")
	}
}

func TestGitCredentials(t *testing.T) {
	agenttest.NeedsProgram(t, "git")
	var authorised atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		authorised.CompareAndSwap(false, r.Header.Get("Authorization") != "")
		w.WriteHeader(http.StatusForbidden)
	}))
	defer server.Close()
	t.Setenv("GIT_CONFIG_GLOBAL",
		onDisk(t, map[string]string{"config": "[http]\nextraHeader = Authorization: Bearer mine\n"})+"/config")
	for _, anonymous := range []bool{true, false} {
		if _, err := git.Fetch(t.Context(), git.Remote{URL: server.URL + "/r.git", CacheDir: t.TempDir(),
			Anonymous: anonymous}); err == nil || authorised.Load() == anonymous {
			t.Errorf("anonymous %t: sent credentials %t, error %v", anonymous, authorised.Load(), err)
		}
	}
	for _, user := range []string{"me:hunter2@", "hunter2@"} {
		_, err := git.Fetch(t.Context(), git.Remote{URL: strings.Replace(server.URL, "//", "//"+user, 1) +
			"/r.git?token=hunter2", CacheDir: t.TempDir()})
		if err == nil || strings.Contains(err.Error(), "hunt") {
			t.Errorf("%s: %v", user, err)
		}
	}
}
