// Package web is the dashboard: a page that is embedded as it is written, and
// the JSON that it asks for. That JSON is private to the page.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

//go:embed static
var embedded embed.FS

const maxCommandSize = 1 << 20

// Hub is one tenant on a hub, with the user's rights. What it returns is not changed.
type Hub interface {
	// All and Snapshot are called at every change, and so should read a cache.
	All(ctx context.Context) (*report.All, error)
	Snapshot(ctx context.Context, name string) (*report.Snapshot, error)
	// Ping asks the hub itself, since a cache does not know when it is stale. It fails until the cache has caught up.
	Ping(ctx context.Context) error
	// Diff and Do are those of placement.Client.
	Diff(ctx context.Context, query placement.DiffQuery) (diff.Diff, error)
	Do(ctx context.Context, name string, command placement.Command) error
}

// Options say what the dashboard shows.
type Options struct {
	Hub        string             `json:"hub"`
	Tenant     string             `json:"tenant"`
	Invocation explain.Invocation `json:"-"`
	// Accepted is called with each command that the hub has accepted.
	Accepted func(name string, command placement.Command) `json:"-"`
}

// Server serves the dashboard.
type Server struct {
	hub      Hub
	options  Options
	token    string
	changes  changes
	canaries canaries
}

// NewServer makes a server with a new token.
func NewServer(hub Hub, options Options) *Server {
	return &Server{hub: hub, options: options, token: rand.Text(), canaries: canaries{byWork: map[types.NamespacedName]measured{}}}
}

// URL has the token in its fragment, which a browser sends to nobody.
func (s *Server) URL(listener net.Listener) string {
	return fmt.Sprintf("http://%s/#token=%s", listener.Addr(), s.token)
}

// Changed must be called with every version of every object that the Hub returns. It wakes the open pages.
func (s *Server) Changed(object any, deleted bool) {
	if work, ok := object.(*v1alpha1.Work); ok {
		s.canaries.observe(work, deleted)
	}
	s.changes.notify()
}

// Serve answers on a loopback listener until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	static, err := fs.Sub(embedded, "static")
	// The table of some systems gives scripts a type that browsers refuse.
	if err := errors.Join(err, mime.AddExtensionType(".js", "text/javascript; charset=utf-8")); err != nil {
		return err
	}
	api := http.NewServeMux()
	api.HandleFunc("GET /api/fleet", s.live(s.fleetPage))
	api.HandleFunc("GET /api/placements/{name}", s.live(s.placementPage))
	api.HandleFunc("GET /api/placements/{name}/diff", s.diff)
	api.HandleFunc("POST /api/placements/{name}/commands", s.command)
	all := http.NewServeMux()
	all.Handle("/api/", s.authorised(api))
	all.Handle("/", http.FileServerFS(static))

	server := &http.Server{Handler: guarded(all), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	go wait.UntilWithContext(ctx, func(ctx context.Context) { s.changes.pingHub(ctx, s.hub.Ping) }, pingInterval)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving the dashboard: %w", err)
	}
	return nil
}

func (s *Server) command(w http.ResponseWriter, r *http.Request) {
	var command placement.Command
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCommandSize))
	decoder.DisallowUnknownFields()
	err := errkind.BadInput.Wrap(decoder.Decode(&command))
	if err == nil {
		err = s.hub.Do(context.WithoutCancel(r.Context()), r.PathValue("name"), command)
	}
	switch {
	case err == nil:
		s.options.Accepted(r.PathValue("name"), command)
		w.WriteHeader(http.StatusNoContent)
	case errkind.Of(err) == errkind.BadInput:
		refuse(w, http.StatusBadRequest, err.Error())
	case errors.As(err, new(net.Error)):
		refuse(w, http.StatusBadGateway, err.Error()) // The hub may have accepted it all the same.
	default:
		refuse(w, http.StatusConflict, err.Error())
	}
}
