package charts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/limited"
)

const task = "chart"

// Any program that links this package can so be its own child process, before it does anything else.
func init() { limited.Serve(task, serve) } //nolint:gochecknoinits // See above.

// job is what a child is given.
type job struct {
	content.Target
	Namespace string
	// Chart and Objects are JSON, since gob loses pointers to zero values, and cannot encode an object.
	Chart   []byte
	Files   []content.File
	Objects [][]byte
	// Seed is 0 for a cluster. Any other makes a preview, in which the seed decides the time and all that is random.
	Seed uint64
}

// message is what a child sends. One field is set.
type message struct {
	// Template is the file that it starts on.
	Template string
	// Query is to be answered with an answer.
	Query  *content.Query
	Object []byte
	End    *ending
}

type answer struct {
	Found   []byte
	Failure string
	Reason  metav1.StatusReason
}

type ending struct {
	Failure string
	// These are set if a cluster might not have the Failure, and if it came from a template, which sees whether it is an upgrade.
	MayDependOnCluster, MayDependOnOperation bool
	Warnings                                 []string
	// OwnKinds has GROUP/VERSION and GROUP/VERSION/KIND for what crds/ defines.
	OwnKinds []string
	// Uncertain has KIND/NAME for the objects whose templates have asked about the cluster.
	Uncertain []string
}

// result is what a child has sent.
type result struct {
	Content content.Content
	ending
}

func encode(objects []*unstructured.Unstructured) (texts [][]byte, err error) {
	texts = make([][]byte, len(objects))
	for i, object := range objects {
		if texts[i], err = json.Marshal(object.Object); err != nil {
			return nil, fmt.Errorf("encoding an object: %w", err)
		}
	}
	return texts, nil
}

func decode(text []byte) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if kubejson.Unmarshal(text, &object.Object) != nil {
		return nil, errors.New("an object cannot be decoded") // The decoder's error may quote a value.
	}
	return object, nil
}

// run renders a chart in a child process. It completes the job from the chart.
func run(ctx context.Context, chart content.Content, j job, lookup content.Lookup) (result, error) {
	var errChart, errObjects error
	j.Namespace, j.Files = chart.Namespace, chart.Chart.Files
	j.Chart, errChart = json.Marshal(chart.Chart)
	j.Objects, errObjects = encode(chart.Objects)
	if err := cmp.Or(errChart, errObjects); err != nil {
		return result{}, fmt.Errorf("preparing the chart: %w", err)
	}
	r := result{Content: content.Content{Namespace: chart.Namespace, Format: content.FormatHooks}}
	var template string
	limits := limited.Limits{CPUTime: 10 * time.Second, WallTime: time.Minute, Memory: 320 << 20, Output: 48 << 20}
	err := limited.Run(ctx, task, limits, func(ctx context.Context, child limited.Pipe) error {
		for err := child.Encode(j); ; {
			var received message
			if err == nil {
				err = child.Decode(&received)
			}
			switch {
			case err != nil:
				return err
			case received.End != nil:
				r.ending = *received.End
				return nil
			case received.Query != nil:
				var reply answer
				if reply.Found, err = lookup(ctx, *received.Query); ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil {
					reply.Failure, reply.Reason = err.Error(), apierrors.ReasonForError(err)
				}
				err = child.Encode(reply)
			case received.Object != nil:
				var object *unstructured.Unstructured
				object, err = decode(received.Object)
				r.Content.Objects = append(r.Content.Objects, object)
			default:
				template = received.Template
			}
		}
	})
	if limit, ok := errors.AsType[*limited.Error](err); ok {
		const loop = "; look for a loop or a recursion that does not end"
		advice := map[limited.Limit]string{limited.CPUTime: loop, limited.WallTime: loop, limited.Memory: loop + ", or for huge output"}[limit.Limit]
		r.Failure = strings.TrimPrefix(template+": "+limit.Error()+advice, ": ")
	} else if err != nil {
		return result{}, fmt.Errorf("rendering the chart: %w", err)
	}
	if r.Failure != "" {
		return result{ending: r.ending}, &content.RenderError{Message: abridge(r.Failure)}
	}
	return r, nil
}

// abridge keeps both ends of a message. That of a recursion names every call, and its cause comes last.
func abridge(message string) string {
	const end = 500
	if len(message) <= 4*end {
		return message
	}
	if lines := strings.Split(message, "\n"); len(lines) > 8 {
		message = strings.Join(slices.Concat(lines[:4], []string{"..."}, lines[len(lines)-3:]), "\n")
	}
	if len(message) > 2*end {
		message = strings.ToValidUTF8(message[:end]+" ... "+message[len(message)-end:], "")
	}
	return message
}
