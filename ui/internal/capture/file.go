package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/skillscope/skillscope/loader"
)

const version = 1

// File is what a capture keeps: no header, no key, and no message of the user's.
type File struct {
	Version  int       `json:"skillscope_capture"`
	Requests int       `json:"requests"`
	Sections []Section `json:"sections"`
	// WithoutSection names the sub-agents whose request held no section.
	WithoutSection []string `json:"without_section,omitempty"`
	// Unread says what the capture may have missed, each as a clause.
	Unread []string `json:"unread,omitempty"`
}

// Section is one distinct skills section.
type Section struct {
	Format Format `json:"format"`
	Text   string `json:"text"`
	// Senders are the sub-agents that sent it, sorted; "" is the program itself.
	Senders []string `json:"senders"`
	Model   string   `json:"model"`
	// RequestTokens is the cost of the first request that held it, with its tools.
	Tokens        int `json:"tokens"`
	RequestTokens int `json:"request_tokens"`
	// Pinned are the skills whose whole instructions came with that request.
	Pinned []string `json:"pinned,omitempty"`
	// OtherProse is true if the text around the catalogue was not that of the installed agent or the template.
	OtherProse bool `json:"other_prose,omitempty"`

	// before and after are the rest of the text that it was found in. They may be the user's, and are never saved.
	before, after string
}

func (f *File) noteUnread(why string) {
	if !slices.Contains(f.Unread, why) {
		f.Unread = append(f.Unread, why)
	}
}

// Encode gives the saved form.
func (f File) Encode() []byte {
	f.Version = version
	data, _ := json.MarshalIndent(f, "", "  ") // it holds only strings and numbers
	return append(data, '\n')
}

// ErrNotCapture is returned for JSON of another kind.
var ErrNotCapture = errors.New("this is not a file from capture --out")

// Parse reads the saved form.
func Parse(data []byte) (*File, error) {
	var f File
	err := json.Unmarshal([]byte(loader.Decode(data)), &f)
	switch {
	case f.Version == 0:
		return nil, ErrNotCapture
	case f.Version != version:
		return nil, fmt.Errorf("the capture has version %d, and this skillscope reads %d", f.Version, version)
	case err != nil:
		return nil, fmt.Errorf("the capture is damaged: %w", err)
	case len(f.Sections) == 0:
		return nil, errors.New("the capture has no skills section")
	}
	for _, section := range f.Sections {
		if section.Format.layout() == nil || len(section.Senders) == 0 {
			return nil, fmt.Errorf("the capture has a section with no sender, or in the unknown format %.40q",
				section.Format)
		}
	}
	return &f, nil
}
