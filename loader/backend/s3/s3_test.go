package s3

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader"
)

func TestABucketInAnotherRegionBehindAPathFromAServicesSection(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.HasPrefix(r.URL.Path, "/storage/v1/bucket/"):
			w.WriteHeader(http.StatusNotFound)
		case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-2/s3/"):
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
			w.WriteHeader(http.StatusMovedPermanently)
		default:
			fmt.Fprint(w, `<ListBucketResult><CommonPrefixes><Prefix>pdf/</Prefix></CommonPrefixes></ListBucketResult>`)
		}
	}))
	defer store.Close()
	file := filepath.Join(t.TempDir(), "config")
	settings := "[default]\nregion = us-east-1\nservices = ours\naws_access_key_id = made\naws_secret_access_key = up\n" +
		"[services ours]\nsts =\n  endpoint_url = http://localhost:1\ns3 =\n  endpoint_url = " + store.URL +
		"/storage/v1/\n"
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	config, err := FromEnvironment(func(name string) string {
		return map[string]string{"AWS_CONFIG_FILE": file, "HOME": filepath.Dir(file)}[name]
	})
	if err != nil || !strings.HasPrefix(config.Endpoint, store.URL) {
		t.Fatalf("the endpoint is %q: %v", config.Endpoint, err)
	}
	bucket, err := New("bucket", "", config)
	if err != nil {
		t.Fatal(err)
	}
	if listed, err := bucket.List(t.Context(), "/"); err != nil || len(listed.Entries) != 1 {
		t.Errorf("%+v, %v", listed, err)
	}
}

func TestAStoreThatMisbehaves(t *testing.T) {
	var requests atomic.Int64
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
		switch prefix := r.URL.Query().Get("prefix"); {
		case prefix == "login/":
			fmt.Fprint(w, "<html><body>Sign in</body></html>")
		case prefix == "loop/":
			fmt.Fprint(w, "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken></ListBucketResult>")
		case prefix == "s/":
			fmt.Fprint(w, "<ListBucketResult>")
			for i := range 200 {
				fmt.Fprintf(w, "<CommonPrefixes><Prefix>s/k%03d/</Prefix></CommonPrefixes>", i)
			}
			fmt.Fprint(w, "</ListBucketResult>")
		case prefix != "":
			fmt.Fprintf(w, "<ListBucketResult><Contents><Key>%sSKILL.md</Key></Contents></ListBucketResult>", prefix)
		case strings.Contains(r.URL.Path, "k000"):
			http.Error(w, "<Error><Code>AccessDenied</Code></Error>", http.StatusForbidden)
		default:
			fmt.Fprintf(w, "---\nname: %s\ndescription: Works.\n---\n", strings.Split(r.URL.Path, "/")[3])
		}
	}))
	defer store.Close()
	bucket, err := New("bucket", "", Config{Endpoint: store.URL, Region: "us-east-1", AccessKey: "made-up", SecretKey: "made-up"})
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{"/login": "not a listing", "/loop": "repeats a page"} {
		if _, err := bucket.List(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) || requests.Load() > 10 {
			t.Errorf("%s, after %d requests: %v", dir, requests.Load(), err)
		}
	}
	snapshot := loader.Load(t.Context(), loader.Library{Backend: bucket, Sources: []loader.Source{{Path: "/s"}}})
	if err := snapshot.Err(); snapshot.Counts().Active != 199 || err == nil || !strings.Contains(err.Error(), "s/k000/SKILL.md") {
		t.Errorf("%+v: %v", snapshot.Counts(), err)
	}
}

func TestTheKeysOfAProfile(t *testing.T) {
	home := t.TempDir()
	read := func(credentials string) (Config, error) {
		if err := os.WriteFile(home+"/keys", []byte("[default]\n"+credentials), 0o600); err != nil {
			t.Fatal(err)
		}
		variables := map[string]string{"HOME": home, "AWS_SHARED_CREDENTIALS_FILE": home + "/keys"}
		return FromEnvironment(func(name string) string { return variables[name] })
	}
	const keys = "AWS_ACCESS_KEY_ID = a\naws_secret_access_key = b\naws_session_token = c\n"
	if config, err := read(keys); err != nil || config.AccessKey+config.SecretKey+config.SessionToken != "abc" {
		t.Errorf("got %+v, %v", config, err)
	}
	if config, err := read(keys + "role_arn = r\nsource_profile = default"); err == nil {
		t.Errorf("a role was taken with the keys of its source: %+v", config)
	}
}
