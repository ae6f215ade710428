// Package receiver serves push webhooks. A call with the right secret only asks for a poll of its Source:
// the body is never parsed, so a caller cannot choose what is released.
//
// Every replica of the hub serves it. The request reaches the leader as an annotation on the Source.
package receiver

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// The limits of one replica. The rate is that of all calls together, so it says nothing about any Source.
const (
	maxBody        = 4 << 20
	maxHeaders     = 32 << 10
	callsPerSecond = 20
	callBurst      = 200
	readTimeout    = 15 * time.Second
	// refusalTime is how long every refusal takes. Only a Source that exists has a Secret to read, and that would otherwise show in the timing.
	refusalTime = 2 * time.Second
)

// The values of the metric's label.
const (
	accepted    = "accepted"
	refused     = "refused"
	tooLarge    = "too_large"
	rateLimited = "rate_limited"
)

// Receiver is an http.Handler, and the collector of its own metrics.
type Receiver struct {
	http.Handler
	prometheus.Collector
	api     wiring.API
	log     logr.Logger
	limiter *rate.Limiter
	calls   *prometheus.CounterVec
	polls   *polls
}

// New makes a receiver, which writes to Sources until ctx ends. api's cache must have Sources.
func New(ctx context.Context, api wiring.API, log logr.Logger) *Receiver {
	calls := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "slipway_push_webhooks_total", Help: "Calls to the receiver of push webhooks."}, []string{"result"})
	for _, result := range []string{accepted, refused, tooLarge, rateLimited} {
		calls.WithLabelValues(result)
	}
	mux := http.NewServeMux()
	r := &Receiver{Handler: mux, Collector: calls, api: api, log: log, limiter: rate.NewLimiter(callsPerSecond, callBurst), calls: calls, polls: newPolls(ctx, api, log)}
	mux.HandleFunc("POST /hooks/{tenant}/{source}", r.receive)
	return r
}

// Path is where the receiver takes the webhooks of a Source.
func Path(tenant, source string) string { return "/hooks/" + tenant + "/" + source }

func (r *Receiver) receive(w http.ResponseWriter, request *http.Request) {
	answer := func(result string, status int, text string) {
		r.calls.WithLabelValues(result).Inc()
		http.Error(w, text, status)
	}
	if !r.limiter.Allow() {
		w.Header().Set("Retry-After", "10")
		answer(rateLimited, http.StatusTooManyRequests, "Too many calls.")
		return
	}
	source := client.ObjectKey{Namespace: request.PathValue("tenant"), Name: request.PathValue("source")}
	var isAuthentic bool
	var err error
	if request.ContentLength <= maxBody {
		isAuthentic, err = r.authenticate(w, request, source)
	}
	switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case isTooLarge || request.ContentLength > maxBody:
		answer(tooLarge, http.StatusRequestEntityTooLarge, fmt.Sprintf("The body is over %d MiB.", maxBody>>20))
	case !isAuthentic:
		answer(refused, http.StatusUnauthorized, "There is no Source with a webhook at this address, or the secret is wrong.")
	default:
		r.polls.request(source)
		answer(accepted, http.StatusAccepted, "The Source will be polled.")
	}
}

// authenticate does the same work for a Source that does not exist, and fails no sooner than refusalTime.
func (r *Receiver) authenticate(w http.ResponseWriter, request *http.Request, source client.ObjectKey) (bool, error) {
	body := bufio.NewReader(http.MaxBytesReader(w, request.Body, maxBody))
	_, _ = body.Peek(1) // The first read may send "100 Continue", which must not wait for the Secret. An error comes again below.
	ctx, cancel := context.WithTimeout(request.Context(), refusalTime)
	defer cancel()
	secret, err := r.secretOf(ctx, source)
	if err != nil {
		r.log.Error(err, "Cannot check a push webhook", "source", source.String())
	}
	if len(secret) == 0 {
		secret = []byte(rand.Text())
	}
	isAuthentic, err := proves(request.Header, body, secret)
	if !isAuthentic {
		<-ctx.Done()
	}
	return isAuthentic, err
}

// secretOf is empty if there is no such Source, or it has no webhook.
func (r *Receiver) secretOf(ctx context.Context, key client.ObjectKey) ([]byte, error) {
	source, err := wiring.Find[v1alpha1.Source](ctx, r.api, key)
	if source == nil || source.Spec.Webhook == nil {
		return nil, err
	}
	var secret corev1.Secret
	name := client.ObjectKey{Namespace: v1alpha1.SecretsNamespace(key.Namespace), Name: source.Spec.Webhook.SecretRef.Name}
	if err := r.api.Live.Get(ctx, name, &secret); err != nil {
		return nil, fmt.Errorf("reading the Secret %s: %w", name, err)
	}
	token := bytes.TrimSpace(secret.Data["token"])
	if len(token) == 0 {
		return nil, fmt.Errorf("the Secret %s has no key token", name)
	}
	return token, nil
}

// Server runs a Receiver in a manager, once the caches are filled, whether or not its replica leads.
type Server struct {
	Address  netip.AddrPort
	Receiver *Receiver
}

// Start implements manager.Runnable.
func (s Server) Start(ctx context.Context) error {
	socket, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(s.Address))
	if err != nil {
		return fmt.Errorf("opening the address for push webhooks: %w", err)
	}
	s.Receiver.log.Info("Serving push webhooks", "address", socket.Addr().String())
	server := &http.Server{Handler: s.Receiver, ReadTimeout: readTimeout, MaxHeaderBytes: maxHeaders}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // Serve reports how it ended.
	if err := server.Serve(socket); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving push webhooks: %w", err)
	}
	return nil
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (Server) NeedLeaderElection() bool { return false }
