package s3

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatEachReplyMeans(t *testing.T) {
	var cut, moved atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
		switch key := strings.TrimPrefix(r.URL.Path, "/bucket/"); {
		case r.URL.Query().Get("prefix") == "s/":
			fmt.Fprint(w, "<ListBucketResult>")
			for _, key := range []string{"", ".", "..", "a", "b/1", "b/2"} {
				fmt.Fprintf(w, "<Contents><Key>s/%s</Key></Contents>", key)
			}
			fmt.Fprint(w, "</ListBucketResult>")
		case r.URL.Query().Has("list-type"):
			fmt.Fprint(w, "<ListBucketResult></ListBucketResult>")
		case key == "cut":
			cut.Add(1)
			w.Header().Set("Content-Length", "9")
		case key == "huge":
			w.Header().Set("Content-Length", strconv.Itoa(loader.MaxFileBytes+1))
		case key == "moved":
			moved.Add(1)
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
			http.Error(w, "<Error><Code>Moved</Code><Message>Gone.</Message></Error>", http.StatusBadRequest)
		default:
			w.Header().Set("X-Amz-Bucket-Region", "ap-south-1")
			http.Error(w, "<Error><Code>"+key+"</Code><Message>for secret</Message></Error>", http.StatusConflict)
		}
	}))
	defer server.Close()
	bucket, err := New("bucket", "", Config{Endpoint: server.URL, Region: "us-east-1", AccessKey: "made-up", SecretKey: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{
		"/s": "[{a false <nil>} {b true <nil>}] <nil>", "/none": "[] file does not exist",
	} {
		if listed, err := bucket.List(t.Context(), dir); fmt.Sprint(listed.Entries, " ", err) != want {
			t.Errorf("%s: %v, %v", dir, listed.Entries, err)
		}
	}
	for _, c := range [][2]string{
		{"/", "a folder, not a file"}, {"/NoSuchKey", "file does not exist"}, {"/Other", "s3://bucket: Other: for ***"},
		{"/InvalidObjectState", "s3://bucket: InvalidObjectState: for *** (InvalidObjectState)"},
		{"/cut", "s3://bucket: unexpected EOF"}, {"/huge", "too large: 41943041 bytes, over the limit of 41943040"},
		{"/moved", "s3://bucket: Moved: Gone."}, {"/moved", "s3://bucket: Moved: Gone."},
	} {
		_, err := loader.ReadFile(t.Context(), bucket, c[0], loader.MaxFileBytes)
		if got := strings.TrimSpace(fmt.Sprint(err)); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
	if cut.Load() != attempts || moved.Load() != 3 {
		t.Errorf("%d tries of a reply that is cut off, and %d to follow a bucket once", cut.Load(), moved.Load())
	}
}

func TestAnEndpointMustBeAWebAddress(t *testing.T) {
	for _, endpoint := range []string{"http://", "ftp://127.0.0.1", "127.0.0.1:1"} {
		_, err := New("bucket", "", Config{Endpoint: endpoint, AccessKey: "made-up", SecretKey: "made-up"})
		if fmt.Sprint(err) != "s3: the endpoint must be a URL that starts with http:// or https://" {
			t.Errorf("%s: %v", endpoint, err)
		}
	}
}

// No request is sent here.
func TestOnlyAmazonsOwnHostMovesWithTheRegion(t *testing.T) {
	const host = "b.s3.amazonaws.com"
	for endpoint, want := range map[string]string{"": "b.s3.eu-west-2.amazonaws.com", "https://" + host: host} {
		request := httptest.NewRequest(http.MethodGet, "https://"+host+"/key", nil)
		if got := (&transport{config: Config{Endpoint: endpoint}}).adjusted(request, new("eu-west-2")).URL.Host; got != want {
			t.Errorf("with the endpoint %q, the host is %s", endpoint, got)
		}
	}
}

func TestTheEnvironmentInFull(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	agenttest.Cases(t, "testdata/environment.cases", func(t *testing.T, c agenttest.Case) []string {
		c.Machine["$HOME"] = c.OnDisk(t)
		config, err := FromEnvironment(func(name string) string { return c.Machine["$"+name] })
		return []string{strings.ReplaceAll(cmp.Or(agenttest.Print(err), agenttest.Print(config), "empty"), c.Machine["$HOME"], "~")}
	})
}
