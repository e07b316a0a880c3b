package spelling

import (
	"iter"
	"unicode/utf8"
)

// NameFinder finds any of many names in a text, as whole words and in any letter case. Its time does not depend on
// how many names there are.
type NameFinder struct {
	// starts has each name in lower case, and each of its beginnings that ends with a word. The values are the names
	// that are spelt so, of which a mere beginning has none.
	starts map[string][]string
}

// NewNameFinder prepares a search for some names.
func NewNameFinder(names []string) NameFinder {
	f := NameFinder{make(map[string][]string, len(names))}
	for _, name := range names {
		lower := lowerASCII(name)
		for end := 0; end < len(lower); {
			end = wordEnd(lower, end)
			if _, isKnown := f.starts[lower[:end]]; !isKnown {
				f.starts[lower[:end]] = nil
			}
		}
		f.starts[lower] = append(f.starts[lower], name)
	}
	return f
}

// In yields the offset of each name in a text, with the name as it was given.
func (f NameFinder) In(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		lower := lowerASCII(text)
		for start := 0; start < len(lower); start = wordEnd(lower, start) {
			for end, goesOn := start, true; goesOn && end < len(lower); {
				end = wordEnd(lower, end)
				var names []string
				names, goesOn = f.starts[lower[start:end]]
				for _, name := range names {
					if !yield(start, name) {
						return
					}
				}
			}
		}
	}
}

// wordEnd takes any character but a-z, 0-9, "-" and "_" for a word by itself, since Chinese has no spaces.
func wordEnd(lower string, start int) int {
	isInWord := func(b byte) bool { return b >= 'a' && b <= 'z' || b >= '0' && b <= '9' || b == '-' || b == '_' }
	end := start
	for end < len(lower) && isInWord(lower[end]) {
		end++
	}
	if end == start {
		_, size := utf8.DecodeRuneInString(lower[start:])
		end += size
	}
	return end
}

// lowerASCII keeps every offset as it is.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if b >= 'A' && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}
