package seal

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// The two hosts exist only in the test's own network namespace.
const allowedHost, otherHost = "192.0.2.1", "192.0.2.2"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "probe" {
		probe(os.Args[2:])
		return
	}
	m.Run()
}

// probe is the sealed command. It prints each way out that works.
func probe(ways []string) {
	for _, way := range ways {
		var err error
		switch network, address, _ := strings.Cut(way, " "); network {
		case "get":
			var reply *http.Response
			reply, err = http.Get(os.ExpandEnv(address))
			if err == nil {
				err = reply.Body.Close()
				if reply.StatusCode != http.StatusOK {
					err = errors.New(reply.Status)
				}
			}
		case "look-up":
			_, err = net.LookupHost(address)
		default:
			var connection net.Conn
			connection, err = net.DialTimeout(network, address, time.Second)
			if err == nil {
				_, err = io.WriteString(connection, "GET / HTTP/1.0\r\n\r\n")
				if reply, _ := io.ReadAll(connection); !strings.Contains(string(reply), "200 OK") {
					err = errors.New("no reply")
				}
			}
		}
		if err == nil {
			fmt.Println(way)
		}
	}
}

// inOwnNetwork runs the test again in a namespace, and reports whether this is that run.
func inOwnNetwork(t *testing.T) bool {
	if os.Getenv("SEAL_TEST_INSIDE") == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		cmd.Env = []string{"SEAL_TEST_INSIDE=1"}
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		}
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil || strings.Contains(string(out), "--- SKIP") {
			t.Skipf("it cannot run here: %v\n%s", err, out)
		} else if err != nil {
			t.Fatalf("%s", out)
		}
		return false
	}
	device, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	fixture.Must(t, err)
	up, _ := unix.NewIfreq("lo")
	up.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(device, unix.SIOCSIFFLAGS, up); err != nil {
		t.Skip("user namespaces have no rights here: ", err)
	}
	for i, host := range []string{allowedHost, otherHost} {
		alias, _ := unix.NewIfreq(fmt.Sprint("lo:", i))
		fixture.Must(t, alias.SetInet4Addr(net.ParseIP(host).To4()))
		fixture.Must(t, unix.IoctlIfreq(device, unix.SIOCSIFADDR, alias))
	}
	return true
}

var answers = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})

func serve(t *testing.T, network, address string) {
	listener, err := net.Listen(network, address)
	fixture.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go http.Serve(listener, answers) //nolint:errcheck // it serves until it is closed
}

// reaches returns the ways that work under a seal.
func reaches(t *testing.T, kind Kind, allowed []string, ways ...string) ([]string, Report) {
	t.Helper()
	var out strings.Builder
	command := Command{Kinds: []Kind{kind}, Output: &out, Server: answers, Launch: func(address string) (args, env []string) {
		return append([]string{os.Args[0], "probe"}, ways...), []string{"OURS=" + address}
	}}
	for _, place := range allowed {
		opening, err := ParseOpening(place)
		fixture.Must(t, err)
		command.Allowed = append(command.Allowed, opening)
	}
	report, err := Run(t.Context(), command)
	if errors.Is(err, ErrNoSeal) && kind == Landlock {
		t.Skip(err)
	}
	fixture.Must(t, err)
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' }), report
}

func testSeal(t *testing.T, kind Kind) {
	if !inOwnNetwork(t) {
		return
	}
	for _, address := range []string{allowedHost + ":5544", allowedHost + ":80", otherHost + ":5545", otherHost + ":80", "127.0.0.1:4000"} {
		serve(t, "tcp", address)
	}
	const ours, database, bucket = "get $OURS", "tcp " + allowedHost + ":5544", "get http://" + allowedHost
	ways := []string{ours, database, bucket, "tcp " + otherHost + ":5545", "tcp " + otherHost + ":80", "get http://" + otherHost, "tcp 127.0.0.1:4000"}
	check := func(kind Kind, allowed, want []string, refused ...string) {
		t.Helper()
		if got, report := reaches(t, kind, allowed, ways...); !slices.Equal(got, want) || !slices.Equal(report.Refused, refused) {
			t.Errorf("under %s with %q, it reaches %q and is refused %q", kind, allowed, got, report.Refused)
		}
	}
	check(Open, nil, ways)
	check(kind, nil, []string{ours}, allowedHost, otherHost)
	check(kind, []string{allowedHost + ":5544"}, []string{ours, database}, allowedHost, otherHost)
	check(kind, []string{allowedHost + ":80"}, []string{ours, bucket}, otherHost)
	if kind == Namespace {
		check(kind, []string{allowedHost}, []string{ours, database, bucket}, otherHost)
		ways = []string{"look-up model.invalid", "get https://other.invalid:8443"}
		check(kind, nil, nil, "model.invalid", "other.invalid:8443")
	}
	if version, _ := ll.LandlockGetABIVersion(); version >= 9 {
		socket := filepath.Join(t.TempDir(), "daemon")
		serve(t, "unix", socket)
		ways = []string{"unix " + socket}
		check(kind, nil, nil)
		check(kind, []string{socket}, ways)
	}
}

func TestANamespaceLetsOnlyWhatIsAllowedThrough(t *testing.T) { testSeal(t, Namespace) }
func TestLandlockLetsOnlyWhatIsAllowedThrough(t *testing.T)   { testSeal(t, Landlock) }

func TestWithNoSealTheCommandIsNotStarted(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "ran")
	_, err := Run(t.Context(), Command{Launch: func(string) (args, env []string) { return []string{"touch", trace}, nil }})
	if _, missing := os.Stat(trace); !errors.Is(err, ErrNoSeal) || missing == nil {
		t.Errorf("%v, and the command's file: %v", err, missing)
	}
}
