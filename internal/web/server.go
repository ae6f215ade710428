// Package web is the dashboard: a page that is embedded as it is written, and
// the JSON that it asks for. That JSON is private to the page.
package web

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/explain"
)

//go:embed static
var embedded embed.FS

// Options say what the dashboard shows.
type Options struct {
	// Hub is the API server's address, if that means anything to the user.
	Hub string
	// Tenant is the only one that is shown if the Tenants cannot be listed, or OnlyTenant is set.
	Tenant     string
	OnlyTenant bool
	Invocation explain.Invocation
	// Accepted is called with each command that the hub has accepted, such as "abort for release 3 of shop".
	Accepted func(user, tenant, command string)
}

// server is what `slipway ui` and the shared dashboard have in common.
type server struct {
	Options
	// userOf finds out whose request it is.
	userOf func(*http.Request) (*User, error)
	// tenants lists the Tenants to look in. The user's own rights decide which of them are shown.
	tenants func(*User) client.Reader
	// signsIn is set for the shared dashboard.
	signsIn bool
	// diffs has a value for each diff that is being made, since each may render a chart.
	diffs chan struct{}
}

// request is one whose user is known, and whose path has valid names.
type request struct {
	*http.Request
	user *User
}

// key is the tenant and the placement in the path. Either may be empty.
func (r request) key() client.ObjectKey {
	return client.ObjectKey{Namespace: r.PathValue("tenant"), Name: r.PathValue("name")}
}

// serve answers until ctx ends. mux may have routes of its own. originOf is the only Origin that may send a request, or an error if none may.
func (s *server) serve(ctx context.Context, listener net.Listener, mux *http.ServeMux, originOf func(*http.Request) (string, error)) error {
	static, err := fs.Sub(embedded, "static")
	// The table of some systems gives scripts a type that browsers refuse.
	if err := errors.Join(err, mime.AddExtensionType(".js", "text/javascript; charset=utf-8")); err != nil {
		return err
	}
	s.diffs = make(chan struct{}, 2)
	const tenant, placement = "/api/tenants/{tenant}", "/api/tenants/{tenant}/placements/{name}"
	api := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, request) error{
		"GET /api/tenants":                        s.live(s.overviewPage),
		"GET " + tenant:                           s.live(s.overviewPage),
		"GET " + tenant + "/clusters":             s.live(gridOf),
		"GET /api/clusters/{cluster}":             s.live(s.clusterPage),
		"GET " + placement:                        s.live(s.placementPage),
		"GET " + placement + "/releases/{number}": s.live(s.releasePage),
		"GET " + placement + "/diff":              s.diff,
		"POST " + placement + "/commands":         s.command,
		"POST " + tenant + "/freeze":              s.freeze,
		"POST " + tenant + "/unfreeze":            s.unfreeze,
	} {
		api.Handle(pattern, s.asUser(handle))
	}
	mux.Handle("/api/", api)
	mux.Handle("/", http.FileServerFS(static))

	server := &http.Server{Handler: gzhttp.GzipHandler(guarded(mux, originOf)), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving the dashboard: %w", err)
	}
	return nil
}

func (s *server) shows(tenant string) bool { return !s.OnlyTenant || tenant == s.Tenant }

func (s *server) asUser(handle func(http.ResponseWriter, request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user, err := s.userOf(r)
		for _, part := range []string{"tenant", "name", "cluster"} {
			if name := r.PathValue(part); err == nil && name != "" && len(validation.IsDNS1123Label(name)) > 0 {
				err = errkind.BadInput.Errorf("%q is not a name", name)
			}
		}
		if tenant := r.PathValue("tenant"); err == nil && tenant != "" && !s.shows(tenant) {
			err = &refusal{http.StatusForbidden, "this dashboard was started for the tenant " + s.Tenant + " alone"}
		}
		if err == nil {
			err = handle(w, request{r, user})
		}
		if err != nil {
			refuse(w, err)
		}
	}
}
