package rules

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

const (
	blackFlag = 0x1f3f4
	firstTag  = 0xe0000
	cancelTag = 0xe007f
)

// NextHidden returns the offset of the first character at or after from that
// a model reads and a person does not see, or -1. The joiners and marks that
// ordinary emoji and scripts need are not hidden, nor are tabs and line ends.
func NextHidden(text []byte, from int) int {
	for i := from; i < len(text); {
		for rest := text[i:]; len(rest) >= 16 && unusualBytes(rest)|unusualBytes(rest[8:]) == 0; rest = rest[16:] {
			i += 16
		}
		for end := min(i+16, len(text)); i < end; {
			if b := text[i]; b >= ' ' && b <= '~' || b == '\n' {
				i++
				continue
			}
			r, size := utf8.DecodeRune(text[i:])
			if hidden(text, i, r, size) {
				return i
			}
			i += size
		}
	}
	return -1
}

// unusualBytes is 0 if each of the first eight bytes is printable ASCII or a line feed.
func unusualBytes(text []byte) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	word := binary.LittleEndian.Uint64(text)
	notControl := word + (0x80-' ')*ones
	notLineFeed := (word ^ '\n'*ones) + 0x7f*ones
	return (word | (word + ones) | notLineFeed&^notControl) & tops
}

func hidden(text []byte, i int, r rune, size int) bool {
	switch {
	case r < 0xa0:
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	case !mayHide(r):
		return false
	}
	before, _ := utf8.DecodeLastRune(text[:i])
	after, _ := utf8.DecodeRune(text[i+size:])
	switch {
	case r == 0x200d:
		return !joinsScript(before) && (!isEmojiPart(before) || !isEmojiPart(after))
	case r == 0x200c:
		return !joinsScript(before)
	case r == 0x200e || r == 0x200f || r == 0x61c:
		return !isRightToLeft(before) && !isRightToLeft(after)
	case r >= firstTag && r <= cancelTag:
		return !inFlag(text, i)
	case r >= 0xe0100:
		return !unicode.Is(unicode.Han, before)
	}
	return true
}

func mayHide(r rune) bool {
	return r == 0x61c || r == 0x180e || r >= 0x200b && r <= 0x200f || r >= 0x2028 && r <= 0x202e ||
		r >= 0x2060 && r <= 0x206f || r == 0x3164 || r == 0xfeff || r >= 0xfff9 && r <= 0xfffb ||
		r >= firstTag && r <= 0xe01ef
}

func isEmojiPart(r rune) bool {
	return r == 0xfe0f || r >= 0x2190 && r <= 0x2bff || r >= 0x1f000 && r <= 0x1faff
}

// joinsScript covers Arabic through the Indic and South-East Asian scripts.
func joinsScript(r rune) bool {
	return r >= 0x600 && r <= 0x18af && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func isRightToLeft(r rune) bool { return r >= 0x590 && r <= 0x8ff }

// inFlag recognises the tags of a subdivision's flag, such as Scotland's.
func inFlag(text []byte, i int) bool {
	const tagSize, maxTags = 4, 6
	for n := 0; n < maxTags && i >= tagSize; n++ {
		i -= tagSize
		if r, _ := utf8.DecodeRune(text[i:]); r == blackFlag {
			for end := i + tagSize; end <= i+maxTags*tagSize && end < len(text); end += tagSize {
				if r, _ := utf8.DecodeRune(text[end:]); r == cancelTag {
					return end >= i+(n+1)*tagSize
				}
			}
			return false
		} else if r < firstTag || r >= cancelTag {
			return false
		}
	}
	return false
}
