package header

// Kind is the type of a Value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	Date
	Binary
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"empty", "a boolean", "a number", "a date", "binary data", "text", "a list", "a mapping"}[k]
}

// Value is a parsed node. Aliases share one Value, so the graph may have cycles.
type Value struct {
	Kind Kind
	// Plain marks a scalar without quotes, which " #" can cut short.
	Plain bool
	// Line counts from 1 within the header.
	Line int
	// Text is a scalar as the dialect's language prints it.
	Text   string
	Items  []*Value
	Fields []Field

	// repr replaces Text inside a printed Python list or dict.
	repr string
}

// Field is one entry of a mapping.
type Field struct {
	Key, Value *Value
	// Replaced is the line of an earlier entry with the same key, or 0.
	Replaced int
}

// Field returns the entry with a text key, or nil.
func (v *Value) Field(key string) *Field {
	if v == nil {
		return nil
	}
	for i := range v.Fields {
		if k := v.Fields[i].Key; k.Kind == String && k.Text == key {
			return &v.Fields[i]
		}
	}
	return nil
}

// Get returns the value under a text key, or nil.
func (v *Value) Get(key string) *Value {
	if f := v.Field(key); f != nil {
		return f.Value
	}
	return nil
}

// Pairs builds a mapping of text from alternating keys and values.
func Pairs(keysAndValues ...string) *Value {
	m := &Value{Kind: Map}
	for i := 0; i+1 < len(keysAndValues); i += 2 {
		m.Fields = append(m.Fields, Field{
			Key:   &Value{Kind: String, Text: keysAndValues[i]},
			Value: &Value{Kind: String, Text: keysAndValues[i+1]},
		})
	}
	return m
}

// Failure says how a header failed.
type Failure uint8

const (
	// Invalid is an error that the agent catches.
	Invalid Failure = iota
	// Raises is an exception that is not a YAML error, so the agent does not catch it.
	Raises
	// TooComplex is past our own limits: the agent's verdict is unknown.
	TooComplex
)

// Error is a header that the dialect does not load.
type Error struct {
	Failure Failure
	// Line counts from 1 within the header; 0 if unknown.
	Line   int
	Reason string
	// Fix is set where the reason alone implies one.
	Fix string
}

func invalid(line int, reason, fix string) *Error {
	return &Error{Line: line, Reason: reason, Fix: fix}
}
