package seal

import "testing"

func TestParseOpening(t *testing.T) {
	for text, want := range map[string]Opening{
		"DB.internal:5432": {Host: "db.internal", Port: 5432}, "bucket.example": {Host: "bucket.example"},
		"[::1]:9000": {Host: "::1", Port: 9000}, "::1": {Host: "::1"}, "/run/db.sock": {Socket: "/run/db.sock"},
		"": {}, ":443": {}, "https://a.example": {}, "a:99999": {}, "*.example": {},
	} {
		if got, err := ParseOpening(text); got != want || (err == nil) != (want != Opening{}) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestTheSandboxProfileNeverOpensTheWebsPorts(t *testing.T) {
	const want = `(version 1)
(allow default)
(deny network-outbound)
(allow network-outbound (remote tcp "localhost:7000"))
(allow network-outbound (remote tcp "*:5432"))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow network-outbound (literal "/a\"b"))`
	if got := sandboxProfile(7000, []Opening{{Host: "a", Port: 443}, {Host: "b"}, {Host: "c", Port: 5432}, {Socket: `/a"b`}}); got != want {
		t.Error(got)
	}
}
