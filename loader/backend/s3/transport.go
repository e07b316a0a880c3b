package s3

import (
	"io"
	"net/http"
	"regexp"
	"sync/atomic"

	"github.com/minio/minio-go/v7/pkg/signer"
)

// transport does what the client does not: it keeps an endpoint's path, and follows a bucket to its region.
// Both are a part of the signature, so it signs such a request again.
type transport struct {
	next   http.RoundTripper
	config Config
	// path is the endpoint's, without a last slash.
	path string
	// region is the bucket's own, once the store has named another than was asked.
	region atomic.Pointer[string]
}

var (
	signedRegion = regexp.MustCompile(`Credential=[^/]*/\d+/([^/]+)/`)
	regionName   = regexp.MustCompile(`^[a-z0-9-]+$`)
	amazonHost   = regexp.MustCompile(`(^|\.)s3([.-](dualstack\.)?[a-z0-9-]+)?\.amazonaws\.com$`)
)

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.inItsRegion(request)
	if err == nil && response.StatusCode == http.StatusOK && request.URL.Query().Has("list-type") {
		return checkPage(request.Context(), response)
	}
	return response, err
}

func (t *transport) inItsRegion(request *http.Request) (*http.Response, error) {
	asked := t.region.Load()
	response, err := t.next.RoundTrip(t.adjusted(request, asked))
	if err != nil || response.StatusCode < http.StatusMultipleChoices || response.StatusCode > http.StatusBadRequest {
		return response, err
	}
	region := response.Header.Get("X-Amz-Bucket-Region")
	if !regionName.MatchString(region) || asked != nil && *asked == region {
		return response, nil
	}
	_, _ = io.Copy(io.Discard, io.LimitReader(response.Body, 1<<16)) // only to keep the connection
	_ = response.Body.Close()
	t.region.Store(&region)
	return t.next.RoundTrip(t.adjusted(request, &region))
}

// adjusted takes only requests that have no body, as all of ours are.
func (t *transport) adjusted(original *http.Request, moved *string) *http.Request {
	if t.path == "" && moved == nil {
		return original
	}
	request := original.Clone(original.Context())
	request.URL.Path, request.URL.RawPath = t.path+original.URL.Path, t.path+original.URL.EscapedPath()
	if moved != nil && t.config.Endpoint == "" {
		request.URL.Host = amazonHost.ReplaceAllString(request.URL.Host, "${1}s3."+*moved+".amazonaws.com")
		request.Host = request.URL.Host
	}
	signed := signedRegion.FindStringSubmatch(request.Header.Get("Authorization"))
	if signed == nil {
		return request
	}
	if moved == nil {
		moved = &signed[1]
	}
	request.Header.Del("Authorization")
	return signer.SignV4(*request, t.config.AccessKey, t.config.SecretKey, t.config.SessionToken, *moved)
}
