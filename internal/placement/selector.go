package placement

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// ParseSelector takes what kubectl's --selector does. That includes !=, which metav1.ParseToLabelSelector refuses.
func ParseSelector(text string) (*metav1.LabelSelector, error) {
	requirements, err := labels.ParseToRequirements(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the selector: %w", err)
	}
	selector := &metav1.LabelSelector{}
	for _, requirement := range requirements {
		key, values := requirement.Key(), requirement.ValuesUnsorted()
		operator := map[selection.Operator]metav1.LabelSelectorOperator{
			selection.Equals: metav1.LabelSelectorOpIn, selection.DoubleEquals: metav1.LabelSelectorOpIn, selection.In: metav1.LabelSelectorOpIn,
			selection.NotEquals: metav1.LabelSelectorOpNotIn, selection.NotIn: metav1.LabelSelectorOpNotIn,
			selection.Exists: metav1.LabelSelectorOpExists, selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
		}[requirement.Operator()]
		switch _, isRepeated := selector.MatchLabels[key]; {
		case operator == "":
			return nil, fmt.Errorf("a selector cannot compare numbers, as in %s", requirement.String())
		case operator == metav1.LabelSelectorOpIn && len(values) == 1 && !isRepeated:
			metav1.AddLabelToSelector(selector, key, values[0])
		default:
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: values})
		}
	}
	return selector, nil
}
