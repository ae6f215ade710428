package plan

import "fmt"

// Excess says, for each kind, by how much the entities exceed what Konnect allows a control plane by default.
// Obsolete entities count too, because they are deleted last.
func Excess(desired Desired, existing Existing) map[Kind]string {
	counts := map[Kind]int{}
	for ref := range existing {
		counts[ref.Kind]++
	}
	for _, entity := range desired.Entities {
		if _, exists := existing[entity.Ref]; !exists {
			counts[entity.Kind]++
		}
	}
	excess := map[Kind]string{}
	for kind, limit := range map[Kind]int{Plugins: 10000, SNIs: 1000} {
		if counts[kind] > limit {
			excess[kind] = fmt.Sprintf("the control plane would hold %d %s, and by default Konnect allows %d", counts[kind], kind, limit)
		}
	}
	return excess
}
