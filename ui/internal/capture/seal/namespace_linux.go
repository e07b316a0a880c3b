package seal

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// furnishNamespace makes the only sockets that answer in the new namespace, and hands them out of it.
func (o orders) furnishNamespace() error {
	device, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(device)
	up, _ := unix.NewIfreq("lo") // the name is short enough
	up.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(device, unix.SIOCSIFFLAGS, up); err != nil {
		return fmt.Errorf("its loopback cannot be switched on: %w", err)
	}
	server := netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(o.Port))
	if err := handOver(serverSocket, server); err != nil {
		return err
	}
	// The rest only lets more through, or names a host. Where a part of it fails, the seal is the tighter.
	claimed := map[netip.Addr]bool{}
	claim := func(address netip.Addr) {
		if address.Is4() && !address.IsLoopback() && !claimed[address] {
			claimed[address] = true
			alias, _ := unix.NewIfreq("lo:" + strconv.Itoa(len(claimed)))
			_, _ = alias.SetInet4Addr(address.AsSlice()), unix.IoctlIfreq(device, unix.SIOCSIFADDR, alias)
		}
	}
	for _, address := range o.Forwarded {
		claim(address.Addr())
		_ = handOver(forwardedSocket, address)
	}
	for _, address := range o.NameServers {
		const domainPort = 53
		claim(address)
		_ = handOver(nameSocket, netip.AddrPortFrom(address, domainPort))
	}
	// The command is not to inherit the rights that this took.
	return unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)
}

func handOver(purpose step, address netip.AddrPort) (err error) {
	var socket interface {
		File() (*os.File, error)
		Close() error
	}
	if purpose == nameSocket {
		socket, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
	} else {
		socket, err = net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	}
	if err != nil {
		return err
	}
	defer socket.Close()
	file, err := socket.File()
	if err != nil {
		return err
	}
	// File.Fd would switch the socket to blocking, for the receiver too.
	raw, err := file.SyscallConn()
	if err == nil {
		var sending error
		err = raw.Control(func(descriptor uintptr) { sending = say(purpose, nil, int(descriptor)) })
		err = errors.Join(err, sending)
	}
	return errors.Join(err, file.Close())
}
