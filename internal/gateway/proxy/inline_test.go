package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/verify"
)

// rawBackend makes a the backend that writes what the path's script says. In a response, #N becomes the number of its connection.
// An empty script closes a connection that was used before.
func rawBackend(t *testing.T, scripts map[string]string) (_ *rig, connections <-chan net.Conn) {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	verify.NoError(t, err)
	t.Cleanup(func() { verify.NoError(t, socket.Close()) })
	accepted := make(chan net.Conn, 100)
	serve := func(connection net.Conn, number int) {
		defer func() { _ = connection.Close() }() // The gateway may have closed it.
		for reader, isNew := bufio.NewReader(connection), true; ; isNew = false {
			request, err := http.ReadRequest(reader)
			if err != nil || scripts[request.URL.Path] == "" && !isNew {
				return
			}
			script := scripts[request.URL.Path]
			if script == "" {
				script = scripts["/"]
			}
			_, _ = io.WriteString(connection, strings.ReplaceAll(script, "#N", fmt.Sprint("#", number))) // The client notices a failure.
		}
	}
	go func() {
		for number := 1; ; number++ {
			connection, err := socket.Accept()
			if err != nil {
				return
			}
			accepted <- connection
			go serve(connection, number)
		}
	}()
	r := newRig(t)
	r.endpoints[destination("a")] = []netip.AddrPort{netip.MustParseAddrPort(socket.Addr().String())}
	r.load(Route("web", To("a")))
	return r, accepted
}

const numbered, stray = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n#N", "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstray"

func TestABackendsConnectionIsUsedAgainOnlyIfItIsClean(t *testing.T) {
	r, connections := rawBackend(t, map[string]string{
		"/": numbered, "/twice": numbered + stray, "/hints": "HTTP/1.1 103 Early Hints\r\n\r\n" + numbered,
		"/chunked": "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n#N\r\n0\r\n\r\n",
		"/last":    "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\n#N",
	})
	verify.Equal(t, "the first answer", r.ask("/").body, "#1")
	_, err := io.WriteString(<-connections, stray)
	verify.NoError(t, err)
	var bodies []string
	for _, path := range []string{"/", "/hints", "/chunked", "/twice", "/", "/last", "/", "/closed"} {
		bodies = append(bodies, r.ask(path).body)
	}
	verify.Equal(t, "the connections", strings.Join(bodies, " "), "#2 #2 #2 #2 #3 #3 #4 #5")
}

func TestAResponseThatCannotBePassedOnIsABadGateway(t *testing.T) {
	scripts := map[string]string{
		"/garbled": "SMTP ready\r\n\r\n", "/upgrade": "HTTP/1.1 101 Switching Protocols\r\n\r\n",
		"/large": "HTTP/1.1 200 OK\r\nX: " + strings.Repeat("x", 2<<20) + "\r\n\r\n",
	}
	r, _ := rawBackend(t, scripts)
	for path := range scripts {
		r.ask(path).is(http.StatusBadGateway, "An invalid response was received from the upstream server")
	}
}
