package jsonfile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// json5Token matches a comment, a string in either kind of quotes, or a word with any colon that follows it.
var json5Token = regexp.MustCompile(
	`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\\r\n|\\.)*"|'(?:[^'\\\n]|\\\r\n|\\.)*'|[-+.$\w\pL]+(?:\s*:)?`)

// withoutJSON5 rewrites what JSON5 has beyond comments and last commas. The libraries for JSON5 give no lines, and a
// finding needs one. What is not valid stays so.
func withoutJSON5(data []byte) []byte {
	return json5Token.ReplaceAllFunc(data, func(token []byte) []byte {
		switch {
		case token[0] == '/':
			return token
		case token[0] == '"' || token[0] == '\'':
			return plainString(token)
		case bytes.HasSuffix(token, []byte(":")):
			key := bytes.TrimRight(token, ":"+space)
			if bytes.ContainsAny(key, "-+.") || key[0] >= '0' && key[0] <= '9' {
				return token
			}
			return []byte(`"` + string(key) + `"` + string(token[len(key):]))
		}
		return plainNumber(token)
	})
}

var json5Escape = regexp.MustCompile(`(?s)\\(?:x[[:xdigit:]]{2}|\r\n|.)|["\x00-\x1f]`)

// plainString moves the line ends that a backslash joins to after the string, so that later lines keep their numbers.
func plainString(token []byte) []byte {
	inner := json5Escape.ReplaceAllStringFunc(string(token[1:len(token)-1]), func(written string) string {
		switch meant, isEscape := strings.CutPrefix(written, `\`); {
		case !isEscape:
			quoted, _ := json.Marshal(written) // every string can be written
			return string(quoted[1 : len(quoted)-1])
		case strings.HasSuffix(meant, "\n"):
			return ""
		case strings.Contains(`"\/bfnrtu`, meant):
			return written
		case meant[0] == 'x':
			return `\u00` + meant[1:]
		default:
			return strings.NewReplacer("v", `\u000b`, "0", `\u0000`).Replace(meant)
		}
	})
	return []byte(`"` + inner + `"` + strings.Repeat("\n", lineFeeds(token)))
}

var json5Number = regexp.MustCompile(
	`^[-+]?(?:0[xX][[:xdigit:]]+|(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)$`)

func plainNumber(token []byte) []byte {
	if json.Valid(token) || !json5Number.Match(token) {
		return token
	}
	if whole, err := strconv.ParseInt(string(token), 0, 64); err == nil {
		return strconv.AppendInt(nil, whole, 10)
	}
	number, _ := strconv.ParseFloat(string(token), 64) // one that overflows stays invalid, as +Inf
	return strconv.AppendFloat(nil, number, 'g', -1, 64)
}
