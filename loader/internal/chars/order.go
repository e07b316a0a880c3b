package chars

import (
	"cmp"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// LocaleCompare returns JavaScript's localeCompare in English, for one goroutine.
func LocaleCompare() func(a, b string) int {
	var collator *collate.Collator
	return func(a, b string) int {
		if order, ok := comparePlain(a, b); ok {
			return order
		}
		if collator == nil {
			collator = collate.New(language.English)
		}
		return collator.CompareString(a, b)
	}
}

var plainBytes = func() (plain [256]bool) {
	for _, c := range "-/0123456789abcdefghijklmnopqrstuvwxyz" {
		plain[c] = true
	}
	return plain
}()

// comparePlain is many times quicker, for the names that keep to the specification: those sort as their bytes do.
func comparePlain(a, b string) (order int, ok bool) {
	isPlain := func(text string) bool {
		for i := range len(text) {
			if !plainBytes[text[i]] {
				return false
			}
		}
		return true
	}
	if folder := a[:strings.LastIndexByte(strings.TrimSuffix(a, "/"), '/')+1]; strings.HasPrefix(b, folder) {
		a, b = a[len(folder):], b[len(folder):]
	}
	return cmp.Compare(a, b), isPlain(a) && isPlain(b)
}
