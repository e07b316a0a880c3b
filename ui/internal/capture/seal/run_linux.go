package seal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Available lists the kinds of seal that this system may have, strongest first.
func Available() []Kind { return []Kind{Namespace, Landlock} }

func (j *job) run(ctx context.Context, kind Kind) error {
	orders := orders{Kind: kind, Port: j.port, Allowed: j.Allowed}
	if kind != Namespace {
		return j.runHelper(ctx, orders, &syscall.SysProcAttr{})
	}
	orders.names = resolveOpenings(ctx, j.Allowed)
	orders.Forwarded, orders.NameServers = orders.names.forwarded(j.Allowed), nameServers()
	// Root needs no user namespace, in which it could no longer read other users' files.
	err := j.runHelper(ctx, orders, &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET})
	if _, isUnavailable := errors.AsType[unavailableError](err); !isUnavailable {
		return err
	}
	return j.runHelper(ctx, orders, &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE},
	})
}

// runHelper starts this program again as the helper, which seals itself and then starts the command.
func (j *job) runHelper(ctx context.Context, orders orders, attributes *syscall.SysProcAttr) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control")
	control, err := net.FileConn(ours)
	err = errors.Join(err, ours.Close())
	if err != nil {
		return errors.Join(err, theirs.Close())
	}
	defer control.Close()

	encoded, _ := json.Marshal(orders) // it holds only strings and numbers
	cmd := j.command(ctx, append([]string{"/proc/self/exe", string(encoded)}, j.args...)...)
	attributes.Setsid = true
	cmd.Args[0], cmd.SysProcAttr, cmd.ExtraFiles, cmd.Cancel = helperName, attributes, []*os.File{theirs}, control.Close
	err = cmd.Start()
	_ = theirs.Close() // the helper has its own
	if failure, ok := errors.AsType[*os.PathError](err); ok && attributes.Cloneflags != 0 {
		return unavailableError{failure.Err}
	} else if err != nil {
		return err
	}
	if err := j.follow(control.(*net.UnixConn), orders.names); err != nil && ctx.Err() == nil {
		_, _ = control.Close(), cmd.Wait() // the helper has said what went wrong
		return err
	}
	return outcomeOf(cmd.Wait())
}

// follow serves the sockets that the helper hands over, and returns once it has started the command.
func (j *job) follow(control *net.UnixConn, names addressBook) error {
	for {
		text, rights := make([]byte, 4096), make([]byte, unix.CmsgSpace(4))
		size, rightsSize, _, _, err := control.ReadMsgUnix(text, rights)
		var said message
		if err != nil || json.Unmarshal(text[:size], &said) != nil {
			return errors.New("the process that was to seal it has ended early")
		}
		switch said.Step {
		case started:
			return nil
		case notSealed:
			return unavailableError{errors.New(said.Error)}
		case notStarted:
			return errors.New(said.Error)
		}
		socket, err := receivedFile(rights[:rightsSize])
		if err == nil {
			err = errors.Join(j.serve(said.Step, socket, names), socket.Close())
		}
		if err != nil {
			return fmt.Errorf("serving inside the seal: %w", err)
		}
	}
}

func receivedFile(rights []byte) (*os.File, error) {
	messages, err := unix.ParseSocketControlMessage(rights)
	if err != nil || len(messages) != 1 {
		return nil, errors.Join(err, errors.New("no socket was handed over"))
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptors[0]), "sealed socket"), nil
}

// serve answers on a socket that lives inside the namespace. This process stays outside, and so can pass things on.
func (j *job) serve(purpose step, socket *os.File, names addressBook) error {
	if purpose == nameSocket {
		questions, err := net.FilePacketConn(socket)
		if err == nil {
			go j.gate.answerNames(questions, names)
		}
		return err
	}
	listener, err := net.FileListener(socket)
	switch {
	case err != nil:
	case purpose == serverSocket:
		go j.server.Serve(listener) //nolint:errcheck // it serves until it is closed
	default:
		go j.gate.forward(listener)
	}
	return err
}

// forward joins each connection to the same address outside the namespace.
func (g *gate) forward(listener net.Listener) {
	context.AfterFunc(g.ctx, func() { _ = listener.Close() })
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			if far, err := new(net.Dialer).DialContext(g.ctx, "tcp", listener.Addr().String()); err == nil {
				defer far.Close()
				g.relay(near, near, far)
			}
		}()
	}
}
