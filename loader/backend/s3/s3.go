// Package s3 serves a bucket of S3, or of a compatible store, as a loader.Backend.
package s3

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

const (
	attempts       = 3
	maxInFlight    = 64
	defaultTimeout = 20 * time.Second
	// A listing may have many pages, so it gets this many time-outs in all.
	listTimeouts = 15
	maxChildren  = 1_000_000
)

// Config says how to reach a store. FromEnvironment fills one in as the AWS tools do.
type Config struct {
	// Endpoint is a URL. Empty means Amazon S3.
	Endpoint string
	// Region, if empty, is asked of the store.
	Region string
	// With no keys, requests are anonymous.
	AccessKey, SecretKey, SessionToken string
	// Timeout bounds one request; 0 means 20 seconds.
	Timeout time.Duration
}

type store struct {
	client         minio.Core
	config         Config
	bucket, prefix string
	// inFlight bounds the requests of all sources together.
	inFlight chan struct{}
}

// New serves the keys below a prefix. It makes no request. Its errors hold no credential.
func New(bucket, prefix string, config Config) (loader.Backend, error) {
	if err := s3utils.CheckValidBucketName(bucket); err != nil {
		return nil, fmt.Errorf("s3: %w", err)
	}
	endpoint, err := url.Parse(cmp.Or(config.Endpoint, "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("s3: the endpoint must be a URL that starts with http:// or https://")
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(config.AccessKey, config.SecretKey, config.SessionToken),
		Secure: endpoint.Scheme == "https", Region: config.Region, MaxRetries: attempts,
		Transport: &transport{config: config, path: strings.TrimSuffix(endpoint.Path, "/"),
			next: &http.Transport{Proxy: http.ProxyFromEnvironment,
				DialContext:         (&net.Dialer{Timeout: config.Timeout / 2}).DialContext,
				TLSHandshakeTimeout: config.Timeout / 2, ResponseHeaderTimeout: config.Timeout / 2,
				MaxIdleConnsPerHost: maxInFlight, IdleConnTimeout: time.Minute, DisableCompression: true}},
	})
	if err != nil {
		return nil, fmt.Errorf("s3: %w", err)
	}
	return &store{minio.Core{Client: client}, config, bucket, strings.Trim(prefix, "/"),
		make(chan struct{}, maxInFlight)}, nil
}

func (s *store) Locate(string) loader.Location { return loader.Location{Flat: true, Remote: true} }

func (s *store) key(name string) string {
	return strings.Trim(s.prefix+path.Clean("/"+name), "/")
}

// request runs one call within the limits on time and concurrency.
func (s *store) request(ctx context.Context, timeout time.Duration, call func(context.Context) error) error {
	select {
	case s.inFlight <- struct{}{}:
		defer func() { <-s.inFlight }()
	case <-ctx.Done():
		return ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The client ends a listing in silence when its context does.
	err := cmp.Or(call(limited), limited.Err())
	switch response := minio.ToErrorResponse(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		return nil
	case response.Code == minio.NoSuchKey:
		return fs.ErrNotExist
	case limited.Err() != nil:
		return fmt.Errorf("s3://%s: no answer within %s", s.bucket, timeout)
	case response.Code == minio.AccessDenied, response.Code == "InvalidObjectState":
		return deniedError{s.scrubbed(response.Code + ": " + response.Message)}
	case response.Code != "":
		return s.scrubbed(response.Code + ": " + response.Message)
	}
	if request := (*url.Error)(nil); errors.As(err, &request) {
		err = request.Err
	}
	return s.scrubbed(err.Error())
}

// deniedError is about one key, or one prefix, and leaves the others readable.
type deniedError struct{ error }

func (deniedError) Is(target error) bool { return target == storage.ErrDamaged }

func (s *store) scrubbed(text string) error {
	for _, secret := range []string{s.config.SessionToken, s.config.SecretKey, s.config.AccessKey} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return fmt.Errorf("s3://%s: %.300s", s.bucket, text)
}

func (s *store) List(ctx context.Context, dir string) (loader.Dir, error) {
	prefix, shown := strings.TrimPrefix(s.key(dir)+"/", "/"), path.Clean("/"+dir)
	listed, exists := loader.Dir{Path: shown, Real: shown}, false
	seen := map[loader.Entry]bool{}
	err := s.request(ctx, listTimeouts*s.config.Timeout, func(ctx context.Context) error {
		options := minio.ListObjectsOptions{Prefix: prefix, FetchOwner: new(false)}
		for object := range s.client.ListObjectsIter(withPages(ctx), s.bucket, options) {
			if object.Err != nil {
				return object.Err
			} else if len(seen) >= maxChildren {
				return fmt.Errorf("%s has more than %d children", shown, maxChildren)
			}
			name, _, isDir := strings.Cut(strings.TrimPrefix(object.Key, prefix), "/")
			entry := loader.Entry{Name: name, IsDir: isDir}
			exists = true
			if name != "" && name != "." && name != ".." && !seen[entry] {
				listed.Entries, seen[entry] = append(listed.Entries, entry), true
			}
		}
		return nil
	})
	if err == nil && !exists {
		err = fs.ErrNotExist
	}
	if err != nil {
		return loader.Dir{}, err
	}
	return listed, nil
}

// Open reads the whole object, so that a reply which is cut off can be asked for again.
func (s *store) Open(ctx context.Context, name string) (file loader.File, err error) {
	if s.key(name) == "" {
		return file, loader.ErrIsFolder
	}
	for attempt, cutOff := 0, true; cutOff && attempt < attempts; attempt++ {
		cutOff = false
		err = s.request(ctx, s.config.Timeout, func(ctx context.Context) error {
			body, info, _, err := s.client.GetObject(ctx, s.bucket, s.key(name), minio.GetObjectOptions{})
			if err != nil {
				return err
			}
			defer body.Close()
			var data []byte
			file.Size = info.Size
			if info.Size <= loader.MaxFileBytes {
				data, err = io.ReadAll(io.LimitReader(body, loader.MaxFileBytes+1))
				file.Size, cutOff = int64(len(data)), err != nil && ctx.Err() == nil
			}
			file.ReadCloser = io.NopCloser(bytes.NewReader(data))
			return err
		})
	}
	if errors.Is(err, storage.ErrDamaged) {
		err = fmt.Errorf("%w (%s)", err, s.key(name))
	}
	return file, err
}
