//go:build conformance && linux

package programs

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const (
	// endpoint can have a fixed port, because each sandbox has its own network.
	endpoint  = "http://127.0.0.1:8471"
	madeUpKey = "made-up"
	refusal   = `{"type":"error","error":{"type":"invalid_request_error","message":"recorded"}}`
)

type request struct{ Method, Path, Body string }

// texts returns each string in the request's JSON, keys too, in order.
func (r request) texts() (texts []string) {
	decoder := json.NewDecoder(strings.NewReader(r.Body))
	for {
		token, err := decoder.Token()
		if err != nil {
			return texts
		}
		if text, ok := token.(string); ok {
			texts = append(texts, text)
		}
	}
}

// sent returns the first string in any request that holds a marker, or "".
func (o outcome) sent(marker string) string {
	for _, request := range o.Requests {
		for _, text := range request.texts() {
			if strings.Contains(text, marker) {
				return text
			}
		}
	}
	return ""
}

// recorder notes each request, and refuses it unless its path has a prepared reply.
type recorder struct {
	session

	mutex    sync.Mutex
	requests []request
	until    string
	stop     func()
	serial   int
}

func listen(s session) (*recorder, error) {
	listener, err := net.Listen("tcp", strings.TrimPrefix(endpoint, "http://"))
	if err != nil {
		return nil, err
	}
	r := &recorder{session: s}
	go http.Serve(listener, r) //nolint:errcheck // it serves until the sandbox ends
	return r, nil
}

// begin starts a recording, which calls stop at a request that holds the text until.
func (r *recorder) begin(until string, stop func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.requests, r.until, r.stop = nil, until, stop
}

func (r *recorder) end() []request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.requests
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, received *http.Request) {
	body, err := io.ReadAll(received.Body)
	if err != nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.requests = append(r.requests, request{received.Method, received.URL.Path, string(body)})
	if r.until != "" && strings.Contains(string(body), r.until) {
		r.stop()
	}
	if r.Call != "" && strings.Contains(string(body), "hello") {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, r.Call)
		r.Call = ""
		return
	}
	if reply := r.scripted(string(body)); reply != "" {
		w.Header().Set("Content-Type", "text/event-stream")
		if strings.HasSuffix(received.URL.Path, ":generateContent") {
			w.Header().Set("Content-Type", "application/json")
			reply = strings.TrimPrefix(reply, "data: ")
		}
		r.serial++
		fmt.Fprint(w, strings.ReplaceAll(reply, serialMark, fmt.Sprint(r.serial)))
		return
	}
	if r.Stalls {
		r.mutex.Unlock()
		<-received.Context().Done()
		r.mutex.Lock()
	}
	w.Header().Set("Content-Type", "application/json")
	reply, prepared := r.Replies[received.URL.Path]
	if !prepared {
		w.WriteHeader(http.StatusBadRequest)
		reply = refusal
	}
	fmt.Fprint(w, reply)
}

// serialMark stands in a reply for a number that makes its ids differ from all others.
const serialMark = "SERIAL"

// step is a reply of the model, which is given once: to the first request that holds Cue.
type step struct{ Cue, Reply string }

func (r *recorder) scripted(body string) string {
	for i, s := range r.Script {
		if strings.Contains(body, s.Cue) {
			r.Script = slices.Delete(r.Script, i, i+1)
			return strings.ReplaceAll(s.Reply, rootMark, r.Root)
		}
	}
	return r.Otherwise
}
