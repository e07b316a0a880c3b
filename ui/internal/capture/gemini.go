package capture

import (
	"encoding/json"
	"fmt"
	"strings"
)

// geminiRequest is the body of generateContent.
type geminiRequest struct {
	SystemInstruction geminiContent
	Contents          []geminiContent
	GenerationConfig  struct{ ResponseMimeType string }
	Tools             []struct{ FunctionDeclarations []tool }
}

type geminiContent struct {
	Role  string
	Parts content
}

// parseGemini gives a request the shape of the other APIs. The model and the streaming are in its path.
func parseGemini(path string, body []byte) (r request, err error) {
	var sent geminiRequest
	err = json.Unmarshal(body, &sent)
	model, method, _ := strings.Cut(path[strings.LastIndexByte(path, '/')+1:], ":")
	r = request{Model: model, Stream: strings.HasPrefix(method, "stream"), System: sent.SystemInstruction.Parts}
	r.wantsJSON = sent.GenerationConfig.ResponseMimeType == "application/json"
	for _, turn := range sent.Contents {
		role := "user"
		if turn.Role == "model" {
			role = "assistant"
		}
		r.Messages = append(r.Messages, message{Role: role, Content: turn.Parts})
	}
	for _, group := range sent.Tools {
		r.Tools = append(r.Tools, group.FunctionDeclarations...)
	}
	return r, err
}

func (r *reply) gemini() {
	parts := []string{`{"text":` + answer + `}`}
	if r.calls != nil {
		parts = nil
	} else if r.wantsJSON {
		// Gemini CLI first asks which model to use, and tries for minutes until the answer is JSON.
		parts = []string{`{"text":"{}"}`}
	}
	for _, c := range r.calls {
		parts = append(parts, `{"functionCall":{"id":`+c.id+`,"name":"task","args":`+c.arguments+`}}`)
	}
	body := fmt.Sprintf(`{"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[%s]}}],`+
		`"modelVersion":%s,"responseId":"r%d",`+
		`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`,
		strings.Join(parts, ","), r.model, r.serial)
	if r.stream {
		body = "data: " + body + "\n\n"
	}
	fmt.Fprint(r.out, body)
}
