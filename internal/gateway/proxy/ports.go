package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/go-logr/logr"

	"github.com/slipway/slipway/internal/gateway/table"
)

// port is an open socket. It stays open, with its connections, for as long as
// each table has a listener there with the same protocol.
type port struct {
	isTLS  bool
	socket net.Listener
	server *http.Server
}

func (p *Proxy) adjustPorts(next *config) map[int32]string {
	for number, open := range p.ports {
		if listeners := next.listeners[number]; len(listeners) == 0 || listeners[0].IsTLS() != open.isTLS {
			p.closePort(number)
		}
	}
	unavailable := map[int32]string{}
	for number, listeners := range next.listeners {
		if p.ports[number] != nil {
			continue
		}
		if err := p.openPort(number, listeners[0].IsTLS()); err != nil {
			unavailable[number] = err.Error()
		}
	}
	return unavailable
}

func (p *Proxy) openPort(number int32, isTLS bool) error {
	socket, err := net.Listen("tcp", netip.AddrPortFrom(p.Address, uint16(number)).String())
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.serve(w, r, number) }),
		MaxHeaderBytes:    MaxHeaderBytes,
		ReadHeaderTimeout: HeaderTimeout,
		IdleTimeout:       IdleTimeout,
		// What it logs is mostly clients' failed handshakes.
		ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(p.Log.V(1)), slog.LevelInfo),
	}
	server.Protocols = &http.Protocols{}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(isTLS)
	server.Protocols.SetUnencryptedHTTP2(!isTLS)
	serve := server.Serve
	if isTLS {
		server.TLSConfig = &tls.Config{
			MinVersion:     tls.VersionTLS12,
			GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) { return p.certificate(number, hello) },
		}
		serve = func(socket net.Listener) error { return server.ServeTLS(socket, "", "") }
	}
	p.ports[number] = &port{isTLS: isTLS, socket: socket, server: server}
	p.draining.Go(func() {
		if err := serve(socket); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
			p.Log.Error(err, "Stopped accepting connections", "port", number)
		}
	})
	p.Log.Info("Listening", "address", socket.Addr(), "tls", isTLS)
	return nil
}

// closePort frees the port at once, and lets its requests finish.
func (p *Proxy) closePort(number int32) {
	open := p.ports[number]
	delete(p.ports, number)
	_ = open.socket.Close() // It fails only if it is closed already.
	p.draining.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), DrainTimeout)
		defer cancel()
		if _ = open.server.Shutdown(ctx); ctx.Err() != nil {
			p.Log.Info("Cutting off requests that did not finish", "port", number, "error", open.server.Close())
		}
	})
}

func (p *Proxy) certificate(number int32, hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	listener := table.ListenerFor(p.current.Load().listeners[number], strings.ToLower(hello.ServerName))
	if listener == nil || len(listener.Certificates) == 0 {
		return nil, fmt.Errorf("no listener serves %q", hello.ServerName)
	}
	for i := range listener.Certificates {
		if certificate := &listener.Certificates[i].Certificate; hello.SupportsCertificate(certificate) == nil {
			return certificate, nil
		}
	}
	return &listener.Certificates[0].Certificate, nil
}
