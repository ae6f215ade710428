package sim

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

const envLabel = "env"

// clusterCommands change the fleet, and what is on its clusters.
func (f *fleet) clusterCommands() map[string]command {
	return map[string]command{
		"join":    {usage: "CLUSTER...", run: f.join},
		"label":   {usage: "CLUSTER ENV", run: f.onCluster(func(c *v1alpha1.MemberCluster, args []string) { c.Labels[envLabel] = args[0] })},
		"tenant":  {usage: "ENV|all", run: f.setTenant},
		"pause":   {usage: "CLUSTER PLACEMENT", run: f.onSite(f.pause("true"))},
		"unpause": {usage: "CLUSTER PLACEMENT", run: f.onSite(f.pause("false"))},
		"break":   {usage: "CLUSTER PART [fails|hangs|refused]", run: f.onPart(breakPart)},
		"mend":    {usage: "CLUSTER PART", run: f.onPart(fixPart)},
		"plant":   {usage: "CLUSTER PART", run: f.onPart(f.plant)},
		"edit":    {usage: "CLUSTER PART", run: f.onPart(f.edit)},
		"scale":   {usage: "CLUSTER PART REPLICAS", run: f.onPart(f.scale)},
		"delete":  {usage: "CLUSTER KIND NAME [force]", run: f.onSite(f.delete)},
	}
}

func (f *fleet) onSite(run func(*site, []string) error) func([]string) error {
	return func(args []string) error {
		if s := f.site(args[0]); s != nil {
			return run(s, args[1:])
		}
		return fmt.Errorf("there is no cluster named %q", args[0])
	}
}

func (f *fleet) onPart(run func(*site, world.Part, []string) error) func([]string) error {
	return f.onSite(func(s *site, args []string) error {
		part, err := world.ParsePart(args[0])
		if err != nil {
			return err
		}
		return run(s, part, args[1:])
	})
}

// join adds clusters, which are released to in the order that they first joined. A cluster's env label is its name up to a dash.
func (f *fleet) join(names []string) error {
	for _, name := range names {
		if f.site(name) == nil {
			f.addMember(name)
		}
		if len(every[v1alpha1.Envelope](f.hub)) > 0 { // As in putEnvelope, since an Envelope brings no namespace.
			f.ensureNamespace(f.site(name), world.Namespace)
		}
		env, _, _ := strings.Cut(name, "-")
		labels := map[string]string{envLabel: env, v1alpha1.OrderLabel: strconv.Itoa(len(f.members))}
		if err := f.hub.person.Create(f.ctx, &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}); err != nil {
			return err
		}
	}
	return nil
}

func (f *fleet) onCluster(edit func(cluster *v1alpha1.MemberCluster, args []string)) func([]string) error {
	return func(args []string) error {
		return patchAsPerson(f, f.hub, stored[v1alpha1.MemberCluster](f.hub, "", args[0]), func(cluster *v1alpha1.MemberCluster) { edit(cluster, args[1:]) })
	}
}

func (f *fleet) setTenant(args []string) error {
	return patchAsPerson(f, f.hub, stored[v1alpha1.Tenant](f.hub, "", tenant), func(edited *v1alpha1.Tenant) {
		edited.Spec.ClusterSelector = metav1.LabelSelector{}
		if args[0] != "all" {
			edited.Spec.ClusterSelector.MatchLabels = map[string]string{envLabel: args[0]}
		}
	})
}

func (f *fleet) pause(value string) func(*site, []string) error {
	return func(s *site, args []string) error {
		return patchAsPerson(f, s, stored[v1alpha1.Inventory](s, "", v1alpha1.WorkName(tenant, args[0])), func(inventory *v1alpha1.Inventory) {
			metav1.SetMetaDataAnnotation(&inventory.ObjectMeta, v1alpha1.PausedAnnotation, value)
		})
	}
}

func breakPart(s *site, part world.Part, args []string) error {
	s.defects[part], s.disturbedAt = world.Defect(cmp.Or(append(args, string(world.Fails))...)), time.Now()
	s.world.Resync()
	return nil
}

func fixPart(s *site, part world.Part, _ []string) error {
	delete(s.defects, part)
	s.world.Resync()
	return nil
}

// plant creates an object that Slipway does not manage.
func (f *fleet) plant(s *site, part world.Part, _ []string) error {
	f.ensureNamespace(s, world.Namespace)
	return s.person.Create(f.ctx, part.Manifest())
}

func (f *fleet) edit(s *site, part world.Part, _ []string) error {
	var live *unstructured.Unstructured
	if version := s.part(part.Name); version != nil {
		live = version.Object
	}
	return patchAsPerson(f, s, live, func(edited *unstructured.Unstructured) { world.SetVersion(edited, part.Version) })
}

func (f *fleet) scale(s *site, part world.Part, args []string) error {
	return patchAsPerson(f, s, store.As[appsv1.Deployment](s.part(part.Name)), func(edited *appsv1.Deployment) { edited.Spec.Replicas = new(f.number(args[0])) })
}

// delete deletes the first object whose "namespace/name" ends in NAME. With force it also removes the finalizers.
func (f *fleet) delete(s *site, args []string) error {
	kind := f.Kinds.Named(args[0])
	if kind == nil {
		return fmt.Errorf("there is no kind named %q", args[0])
	}
	found := first(s.Objects(kind).Sorted(), func(version *store.Version) bool { return strings.HasSuffix(version.Key.String(), args[1]) })
	if found == nil {
		return declined("there is no such object")
	}
	if err := s.person.Delete(f.ctx, found.Object.DeepCopy()); err != nil || len(args) < 3 || len(found.Object.GetFinalizers()) == 0 {
		return err
	}
	return patchAsPerson(f, s, found.Object, func(edited *unstructured.Unstructured) { edited.SetFinalizers(nil) })
}
