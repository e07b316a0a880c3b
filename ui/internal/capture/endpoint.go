package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/prompt/tokens"
)

const (
	maxBody      = 64 << 20
	maxSections  = 100
	maxSubagents = 100
)

// Endpoint plays a model, and notes the skills sections that it is sent. It forwards nothing.
type Endpoint struct {
	// CallsSubagents has the model give each sub-agent one errand, since only then does it send its own section.
	CallsSubagents bool

	mutex sync.Mutex
	file  File
	// called are the sub-agents that were given an errand, and heard those whose request then came.
	called, heard []string
}

// Result is what has been captured.
func (e *Endpoint) Result() *File {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	file := e.file
	file.Sections = slices.Clone(file.Sections)
	file.Unread = slices.Clone(file.Unread)
	for _, name := range slices.Sorted(slices.Values(e.called)) {
		hasSent := func(s Section) bool { return slices.Contains(s.Senders, name) }
		if !slices.Contains(e.heard, name) {
			file.noteUnread("the sub-agent " + name + " was called, and its request never came")
		} else if !slices.ContainsFunc(file.Sections, hasSent) {
			file.WithoutSection = append(file.WithoutSection, name)
		}
	}
	// Sub-agents run at once, so their order is chance.
	slices.SortStableFunc(file.Sections, func(a, b Section) int { return strings.Compare(a.Senders[0], b.Senders[0]) })
	return &file
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, received *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	var write func(*reply)
	parse := func(_ string, body []byte) (r request, err error) {
		err = json.Unmarshal(body, &r)
		return r, err
	}
	switch path := strings.TrimSuffix(received.URL.Path, "/"); {
	case strings.HasSuffix(path, "/count_tokens"):
		fmt.Fprint(w, `{"input_tokens":1}`)
		return
	case strings.HasSuffix(path, ":countTokens"):
		fmt.Fprint(w, `{"totalTokens":1}`)
		return
	case strings.HasSuffix(path, "/models"):
		fmt.Fprint(w, `{"object":"list","data":[],"models":[],"has_more":false}`)
		return
	case received.Method != http.MethodPost:
		w.WriteHeader(http.StatusNotFound)
		return
	case strings.HasSuffix(path, "/chat/completions"):
		write = (*reply).chatCompletions
	case strings.HasSuffix(path, "/responses"):
		write = (*reply).responses
	case strings.HasSuffix(path, "/messages"):
		write = (*reply).messages
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		parse, write = parseGemini, (*reply).gemini
	default:
		e.refuse(w, http.StatusNotFound, "a request went to an API that capture does not speak"+apiAt(path))
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, received.Body, maxBody))
	if _, isHuge := errors.AsType[*http.MaxBytesError](err); isHuge {
		e.refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("a request was over the limit of %d MB", maxBody>>20))
		return
	}
	r, malformed := parse(received.URL.Path, body)
	if err != nil || malformed != nil {
		e.refuse(w, http.StatusBadRequest, "a request was not the plain JSON of its API")
		return
	}
	if r.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	write(e.record(&r, w))
}

// apiAt names the API of a path where it is known. The path itself could hold a secret.
func apiAt(path string) string {
	switch {
	case strings.HasPrefix(path, "/model/"):
		return " (Bedrock)"
	case strings.HasPrefix(path, "/api/"):
		return " (Ollama)"
	}
	return ""
}

func (e *Endpoint) refuse(w http.ResponseWriter, status int, why string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.file.noteUnread(why)
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"invalid_request_error","message":%s}}`, quote("skillscope: "+why))
}

func (e *Endpoint) record(r *request, out io.Writer) *reply {
	sections := r.sections()
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.file.Requests++
	if sender := r.sender(); slices.Contains(e.called, sender) && !slices.Contains(e.heard, sender) {
		e.heard = append(e.heard, sender)
	}
	for _, section := range sections {
		e.keep(section, r)
	}
	var wanted []string
	for _, name := range r.subagents() {
		switch {
		case slices.Contains(e.called, name) || !r.isOpening():
		case !e.CallsSubagents || len(e.called) == maxSubagents:
			e.file.noteUnread("not every sub-agent was called")
		default:
			wanted, e.called = append(wanted, name), append(e.called, name)
		}
	}
	serial := e.file.Requests
	return &reply{
		out: out, stream: r.Stream, wantsJSON: r.wantsJSON, model: quote(r.Model), serial: serial,
		calls: callsTo(wanted, serial),
	}
}

func (e *Endpoint) keep(section Section, r *request) {
	at := slices.IndexFunc(e.file.Sections, func(known Section) bool { return known.Text == section.Text })
	switch {
	case at >= 0:
		known := &e.file.Sections[at]
		known.Senders = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Senders, section.Senders))))
	case len(e.file.Sections) == maxSections:
		e.file.noteUnread(fmt.Sprintf("there were more than %d distinct sections", maxSections))
	default:
		section.Tokens = tokens.Count(section.Text)
		for _, text := range r.texts {
			section.RequestTokens += tokens.Count(text)
		}
		for _, t := range r.Tools {
			section.RequestTokens += tokens.Count(t.raw)
		}
		e.file.Sections = append(e.file.Sections, section)
	}
}
