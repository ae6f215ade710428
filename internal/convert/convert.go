// Package convert turns the objects of Flux, Argo CD, Argo Rollouts, KubeFleet and Kong into Slipway's, and reports what it cannot convert.
//
// A converter edits the fields of an input object, and builds drafts from them. A draft keeps only the fields that its
// CRD has, and is validated as an API server would validate it. Every input field that is left over becomes a Finding.
package convert

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/source/manifest"
)

const commentedOutSuffix = "; the object is commented out"

// Finding is a problem or a note about one field. It quotes no Secret's value.
type Finding struct {
	File            string
	Line            int
	Object, Message string
	// Lost is true if the field was not converted. Otherwise it was converted, but works differently.
	Lost bool
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s: %s", f.File, f.Line, f.Object, f.Message)
}

// Result is the output, and the findings in the order of the input.
type Result struct {
	// YAML has the objects in the order of the input. Those that an API server
	// would refuse, or that would do harm as they are, are commented out.
	YAML     []byte
	Findings []Finding
}

// Converter knows Slipway's CRDs. It is not for concurrent use.
type Converter struct {
	definitions map[schema.GroupVersionKind]*definition
}

// Convert converts documents together, since some refer to others. What Flux's, Argo CD's and KubeFleet's
// cluster-scoped kinds become goes to the namespace of tenant. checkouts may be nil. An error is bad input.
func (c *Converter) Convert(ctx context.Context, documents []manifest.Document, tenant string, checkouts Checkouts) (Result, error) {
	in, err := draftAll(ctx, documents, tenant, checkouts)
	if err != nil {
		return Result{}, err
	}
	out := output{converter: c, made: map[v1alpha1.ObjectReference]*source{}, noted: map[string]bool{}}
	out.isForHub = slices.ContainsFunc(in.all, func(s *source) bool { return s.used && isGitOps(s.kind) })
	for _, s := range in.all {
		if err := out.write(ctx, s); err != nil {
			return Result{}, s.document.Errorf("", "writing %s: %w", s.describe(), err)
		}
	}
	result := Result{YAML: out.text.Bytes()}
	for _, s := range in.all {
		if s.used {
			s.reportUnhandled()
		}
		slices.SortStableFunc(s.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
		result.Findings = append(result.Findings, s.findings...)
	}
	return result, nil
}

// draftAll makes the drafts. It starts again when it has learnt something that the earlier objects depend on.
func draftAll(ctx context.Context, documents []manifest.Document, tenant string, checkouts Checkouts) (*input, error) {
	var unnamed *repository
	objects := make([]given, len(documents))
	for i, document := range documents {
		objects[i].Document = document
	}
	for {
		in := &input{
			tenant: tenant, checkouts: checkouts, unnamed: unnamed,
			byKind: map[schema.GroupKind][]*source{}, owners: map[string]string{}, read: map[string]bool{}, noted: map[string]bool{},
			subsets: map[subset]string{},
		}
		for _, object := range objects {
			s, err := newSource(object.Document)
			if err != nil {
				return nil, err
			}
			if s.isBuilt = object.replaces != ""; s.isBuilt {
				s.note("it is converted as this folder builds it, and not as %s has it", object.replaces)
			}
			in.add(s)
		}
		in.prepareFlux(ctx)
		for i := 0; i < len(in.all); i++ { //nolint:intrange // An Application's folder may add to the list.
			in.convert(ctx, in.all[i])
		}
		var isChanged bool
		if len(in.candidates) > 0 {
			unnamed = in.likeliest()
		} else if objects, isChanged = in.withSuccessors(objects); !isChanged {
			return in, in.refuseUnusedCheckouts()
		}
	}
}

type output struct {
	converter *Converter
	text      bytes.Buffer
	made      map[v1alpha1.ObjectReference]*source
	// isForHub leaves out the objects that would pass through, with one note for each file. On the hub they could install Flux.
	isForHub bool
	noted    map[string]bool
}

func (o *output) write(ctx context.Context, s *source) error {
	switch {
	case s.used:
		for i, draft := range slices.Concat(s.shared, s.drafts) {
			if err := o.writeDraft(ctx, s, draft, s.commentedOut && i >= len(s.shared)); err != nil {
				return err
			}
		}
		return nil
	case needsConversion(s.kind):
		if !s.dropped {
			s.report("%s", whyUnused(s.kind))
		}
		return nil
	case o.isForHub:
		if !o.noted[s.document.File] {
			s.note("this and the file's other ordinary objects are left out, since the output is for the hub")
		}
		o.noted[s.document.File] = true
		return nil
	}
	for _, annotation := range s.annotationsOf(kongDomain) {
		annotation.report("only Kong reads it, and it was left as it is")
	}
	if !s.edited {
		return o.passThrough(s.document)
	}
	object, _ := resolve(s.field, nil)
	return o.writeObject(object, false)
}

func (o *output) writeDraft(ctx context.Context, s *source, draft tree, commentedOut bool) error {
	apiVersion, _ := draft["apiVersion"].(string)
	kind, _ := draft["kind"].(string)
	definition := o.converter.definitions[schema.FromAPIVersionAndKind(apiVersion, kind)]
	if err := definition.compile(); err != nil {
		return fmt.Errorf("reading its CRD: %w", err)
	}
	object, origins := resolve(draft, definition.structure())
	refusals := definition.validate(ctx, object)
	for _, refusal := range refusals {
		at := origins.nearest(refusal.path, s.field)
		at.report("the %s would be refused (%s)%s", kind, refusal.message, commentedOutSuffix)
	}
	commentedOut = commentedOut || len(refusals) > 0
	identity := v1alpha1.ReferenceTo(object)
	switch first := o.made[identity]; {
	case commentedOut:
	case first == nil:
		o.made[identity] = s
	default:
		s.get("metadata", "name").note("%s is also made from %s; rename one, unless they are for different clusters", identity.Describe(), first.document.Position(""))
	}
	return o.writeObject(object, commentedOut)
}

func (o *output) writeObject(object *unstructured.Unstructured, commentedOut bool) error {
	text, err := yaml.Marshal(object.Object)
	if err != nil {
		return err
	}
	o.text.WriteString("---\n")
	if !commentedOut {
		o.text.Write(text)
		return nil
	}
	o.text.WriteString("# This cannot be used as it is.\n")
	// YAML treats these characters as line breaks too, so they would end a comment.
	breaks := strings.NewReplacer("\u0085", "\u0085# ", "\u2028", "\u2028# ", "\u2029", "\u2029# ")
	for line := range strings.Lines(string(text)) {
		o.text.WriteString("# " + breaks.Replace(line))
	}
	return nil
}

// passThrough keeps a document's original text and comments, if the text parses the same within a multi-document file.
func (o *output) passThrough(document manifest.Document) error {
	text := slices.Concat([]byte("---\n"), bytes.TrimPrefix(document.Text, []byte("---\n")))
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	if again, err := manifest.Parse("", text); err != nil || len(again) != 1 || !bytes.Equal(again[0].Text, text) || !reflect.DeepEqual(again[0].Object, document.Object) {
		return o.writeObject(document.Object, false)
	}
	o.text.Write(text)
	return nil
}
