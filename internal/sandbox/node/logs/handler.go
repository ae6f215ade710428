package logs

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Source is one run of a container.
type Source struct {
	// Path is its log. Without one, Notice is shown instead.
	Path, Notice string
	// Running reports whether it may write more.
	Running func() bool
}

// Finder returns a container's latest run, or the one that ended before it, or says why there is none.
type Finder func(pod types.NamespacedName, container string, previous bool) (Source, error)

// Handler answers the requests that an API server makes of a kubelet for `kubectl logs`.
func Handler(find Finder, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		pod := types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("pod")}
		source, findErr := find(pod, r.PathValue("container"), r.URL.Query().Get("previous") == "true")
		opts, limit, queryErr := parseQuery(r.URL.Query(), source)
		if err := errors.Join(findErr, queryErr); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		out := &stream{response: w, left: limit, flushes: opts.Follow != nil}
		// Even an empty notice sends a follower the header.
		_, err := io.WriteString(out, source.Notice)
		if err == nil && source.Path != "" {
			err = Copy(r.Context(), out, source.Path, opts)
		}
		if err != nil && !errors.Is(err, errLimit) && r.Context().Err() == nil {
			log.Warn("Could not serve a log", "pod", pod, "error", err)
		}
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the sandbox's node serves only logs", http.StatusNotImplemented)
	})
	return mux
}

func parseQuery(query url.Values, source Source) (opts Options, limit int64, err error) {
	var given corev1.PodLogOptions
	for name, field := range map[string]**int64{"tailLines": &given.TailLines, "sinceSeconds": &given.SinceSeconds, "limitBytes": &given.LimitBytes} {
		if query.Has(name) {
			n, err := strconv.ParseInt(query.Get(name), 10, 64)
			if err != nil || n < 0 {
				return opts, 0, fmt.Errorf("%s is not a count", name)
			}
			*field = &n
		}
	}
	opts, limit = Options{Tail: given.TailLines, Timestamps: query.Get("timestamps") == "true"}, math.MaxInt64
	if query.Get("follow") == "true" {
		opts.Follow = source.Running
	}
	if given.LimitBytes != nil {
		limit = *given.LimitBytes
	}
	if given.SinceSeconds != nil {
		opts.Since = time.Unix(time.Now().Unix()-*given.SinceSeconds, 0)
	}
	if query.Has("sinceTime") {
		if opts.Since, err = time.Parse(time.RFC3339, query.Get("sinceTime")); err != nil {
			return opts, 0, fmt.Errorf("sinceTime: %w", err)
		}
	}
	return opts, limit, nil
}

var errLimit = errors.New("the limit is reached")

// stream is a response that takes only so many bytes.
type stream struct {
	response http.ResponseWriter
	left     int64
	flushes  bool
}

func (s *stream) Write(text []byte) (int, error) {
	n, err := s.response.Write(text[:min(int64(len(text)), s.left)])
	if err == nil && s.flushes {
		err = http.NewResponseController(s.response).Flush()
	}
	if s.left -= int64(n); err == nil && s.left == 0 {
		err = errLimit
	}
	return n, err
}
