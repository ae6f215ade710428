//go:build cluster

package cluster_test

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/slipway/slipway/internal/hub/announce/plan"
)

func listen(t *testing.T, host string) net.Listener {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func freeAddress(t *testing.T, host string) string {
	listener := listen(t, host)
	must(t, listener.Close())
	return listener.Addr().String()
}

// relay is the agent's way to the hub. Cutting it takes the hub away.
type relay struct {
	// kubeconfig is the administrator's, through the relay.
	kubeconfig string

	mu   sync.Mutex
	line context.Context
	cut  context.CancelFunc
}

func newRelay(t *testing.T, s *site) *relay {
	listener := listen(t, s.host)
	server, err := url.Parse(s.hubConfig.Host)
	must(t, err)
	kubeconfig, err := clientcmd.NewDefaultClientConfigLoadingRules().Load()
	must(t, err)
	cluster := kubeconfig.Clusters[kubeconfig.Contexts[cmp.Or(*hubContext, kubeconfig.CurrentContext)].Cluster]
	cluster.Server, cluster.TLSServerName = "https://"+listener.Addr().String(), cmp.Or(cluster.TLSServerName, server.Hostname())
	r := &relay{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	must(t, clientcmd.WriteToFile(*kubeconfig, r.kubeconfig))
	r.restore()
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			go r.carry(caller, net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), "443")))
		}
	}()
	return r
}

func (r *relay) restore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.line, r.cut = context.WithCancel(context.Background())
}

func (r *relay) carry(caller net.Conn, address string) {
	r.mu.Lock()
	ctx, hangUp := context.WithCancel(r.line)
	r.mu.Unlock()
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = caller.Close() })
	server, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() {
		defer hangUp()
		_, _ = io.Copy(server, caller)
	}()
	_, _ = io.Copy(caller, server)
}

// receiver is the webhook's other end. It refuses the first call for each moment, and any that is not signed.
type receiver struct {
	*httptest.Server
	key string

	mu      sync.Mutex
	refused []string
	moments []plan.Moment
}

func newReceiver(t *testing.T, host string) *receiver {
	key := []byte(rand.Text())
	r := &receiver{key: base64.StdEncoding.EncodeToString(key)}
	r.Server = &httptest.Server{Listener: listen(t, host), Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		mac := hmac.New(sha256.New, key)
		mac.Write(fmt.Appendf(nil, "%s.%s.%s", request.Header.Get("webhook-id"), request.Header.Get("webhook-timestamp"), body))
		var moment plan.Moment
		r.mu.Lock()
		defer r.mu.Unlock()
		switch {
		case request.Header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), json.Unmarshal(body, &moment) != nil:
			w.WriteHeader(http.StatusUnauthorized)
		case !slices.Contains(r.refused, moment.ID):
			r.refused = append(r.refused, moment.ID)
			w.WriteHeader(http.StatusServiceUnavailable)
		case !slices.ContainsFunc(r.moments, func(m plan.Moment) bool { return m.ID == moment.ID }):
			r.moments = append(r.moments, moment)
		}
	})}}
	r.Start()
	t.Cleanup(r.Close)
	return r
}

// daemon runs a program until whole ends.
func daemon(t, whole *testing.T, program string, args ...string) {
	output, err := os.Create(filepath.Join(cmp.Or(os.Getenv("CLUSTER_LOGS"), whole.TempDir()), program+".log"))
	must(t, err)
	cmd := exec.CommandContext(whole.Context(), program, args...)
	cmd.Stdout, cmd.Stderr = output, output
	must(t, cmd.Start())
	whole.Cleanup(func() { _, _ = cmd.Wait(), output.Close() })
}

func addGatewayAPIKind(t *testing.T, plural string) {
	crd, err := os.ReadFile(filepath.Join(*gatewayAPI, "config", "crd", "standard", "gateway.networking.k8s.io_"+plural+".yaml"))
	must(t, err)
	apply(t, strings.ReplaceAll(string(crd), "!isIP(h)", "true")) // Kubernetes 1.30 lacks that function.
}

func (s *site) startTraefik(t, whole *testing.T) {
	// Traefik reads more of Gateway API's kinds than the chart installs.
	addGatewayAPIKind(t, "backendtlspolicies")
	addGatewayAPIKind(t, "tlsroutes")
	s.traefik = freeAddress(t, s.host)
	_, port, _ := net.SplitHostPort(s.traefik)
	apply(t, testdata(t, "traefik.yaml", "PORT", port))
	daemon(t, whole, "traefik", "--global.checkNewVersion=false", "--global.sendAnonymousUsage=false", "--providers.kubernetesGateway=true",
		"--entryPoints.web.address="+s.traefik, "--metrics.prometheus.entryPoint=web")
}

func (s *site) startPrometheus(t, whole *testing.T) {
	alerts, err := filepath.Abs("deploy/alerts.yaml")
	must(t, err)
	s.prometheus = freeAddress(t, s.host)
	settings := file(whole, "prometheus.yaml", testdata(t, "prometheus.yaml", "TRAEFIK", s.traefik, "ALERTS", alerts, "KUBECONFIG", os.Getenv("KUBECONFIG")))
	daemon(t, whole, "prometheus", "--config.file="+settings, "--storage.tsdb.path="+whole.TempDir(), "--web.listen-address="+s.prometheus)
}

// query returns how many series a PromQL expression has.
func (s *site) query(expression string) (int, error) {
	response, err := http.PostForm("http://"+s.prometheus+"/api/v1/query", url.Values{"query": {expression}})
	if err != nil {
		return 0, err
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	var answer struct {
		Error string
		Data  struct{ Result []json.RawMessage }
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Error != "" {
		return 0, fmt.Errorf("%s: %s: %w", expression, strings.TrimSpace(answer.Error), err)
	}
	return len(answer.Data.Result), nil
}
