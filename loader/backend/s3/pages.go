package s3

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"strings"
)

// maxPageBytes is far more than a page of a thousand keys takes.
const maxPageBytes = 64 << 20

type pagesKey struct{}

// withPages gives one listing a record of the tokens that its pages have named.
func withPages(ctx context.Context) context.Context {
	return context.WithValue(ctx, pagesKey{}, map[string]bool{})
}

// checkPage refuses what the client would take: any XML for an empty listing, and a listing that never ends.
func checkPage(ctx context.Context, response *http.Response) (*http.Response, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	err = errors.Join(err, response.Body.Close())
	if err != nil {
		return nil, err
	}
	var page struct {
		XMLName               xml.Name
		IsTruncated           bool
		NextContinuationToken string
	}
	// Some stores name the root after the request, as in ListBucketV2Result.
	if xml.Unmarshal(body, &page) != nil || !strings.HasPrefix(page.XMLName.Local, "List") {
		return nil, errors.New("the reply is not a listing, but perhaps a sign-in page: check the endpoint")
	}
	if seen, ok := ctx.Value(pagesKey{}).(map[string]bool); ok && page.IsTruncated {
		if seen[page.NextContinuationToken] {
			return nil, errors.New("the store repeats a page of its listing, which would never end")
		}
		seen[page.NextContinuationToken] = true
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}
