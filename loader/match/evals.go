package match

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// EvalFiles are where a skill keeps its trigger tests, from its folder.
func EvalFiles() []string { return []string{"evals/eval_queries.json", "evals/evals.json"} }

// Eval is a request that a skill should be chosen for, or should not.
type Eval struct {
	Query         string
	ShouldTrigger bool
	Line          int
}

// EvalError is damage in a file of trigger tests.
type EvalError struct {
	Line   int
	Reason string
}

// ParseEvals reads either form: a list of queries, or an object that has such a list under "evals".
// A damaged entry costs only itself, and damaged JSON what follows it.
func ParseEvals(data []byte) (evals []Eval, damage []EvalError) {
	text := []byte(loader.Decode(data))
	decoder := json.NewDecoder(bytes.NewReader(text))
	line, countedTo := 1, 0
	lineAt := func(offset int64) int {
		rest := bytes.TrimLeft(text[min(int(offset), len(text)):], ", \t\n")
		if to := len(text) - len(rest); to > countedTo {
			line, countedTo = line+bytes.Count(text[countedTo:to], []byte("\n")), to
		}
		return line
	}
	err := enterList(decoder)
	for err == nil && decoder.More() {
		at := lineAt(decoder.InputOffset())
		var raw json.RawMessage
		err = decoder.Decode(&raw)
		if err != nil {
			break
		}
		if eval, reason := parseEval(raw); reason != "" {
			damage = append(damage, EvalError{at, reason})
		} else {
			eval.Line = at
			evals = append(evals, eval)
		}
	}
	// A stream's errors do not all say where they are in the whole.
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); isSyntax {
		at := bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")) + 1
		return evals, append(damage, EvalError{at, "it is not valid JSON: " + syntax.Error()})
	} else if err != nil {
		damage = append(damage, EvalError{1, err.Error()})
	}
	return evals, damage
}

var errNoList = errors.New(`it needs a list of tests, or an object with one under "evals"`)

func enterList(decoder *json.Decoder) error {
	token, err := decoder.Token()
	if token == json.Delim('{') {
		for token, err = decoder.Token(); err == nil && token != "evals" &&
			token != "queries"; token, err = decoder.Token() {
			if token == json.Delim('}') || decoder.Decode(new(json.RawMessage)) != nil {
				return errNoList
			}
		}
		token, err = decoder.Token()
	}
	if err != nil || token != json.Delim('[') {
		return errNoList
	}
	return nil
}

func parseEval(raw json.RawMessage) (eval Eval, damage string) {
	var entry struct {
		Query, Prompt string
		ShouldTrigger *bool `json:"should_trigger"`
	}
	if err := json.Unmarshal(raw, &entry); err != nil {
		if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is && mistyped.Field != "" {
			return eval, fmt.Sprintf("%q must be a %s, not a %s", strings.ToLower(mistyped.Field), mistyped.Type,
				mistyped.Value)
		}
		return eval, "a test must be an object"
	}
	switch {
	case entry.Query == "" && entry.Prompt == "":
		return eval, `a test needs a "query" or a "prompt"`
	case entry.Prompt == "" && entry.ShouldTrigger == nil:
		return eval, `a query needs "should_trigger"`
	}
	return Eval{Query: cmp.Or(entry.Query, entry.Prompt), ShouldTrigger: entry.ShouldTrigger == nil ||
		*entry.ShouldTrigger}, ""
}
