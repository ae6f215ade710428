package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// answers serves an aggregated API without resources, and webhooks at any path.
func answers() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /apis/{group}/{version}", func(w http.ResponseWriter, r *http.Request) {
		reply(w, metav1.APIResourceList{
			TypeMeta:     metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"},
			GroupVersion: r.PathValue("group") + "/" + r.PathValue("version"),
			APIResources: []metav1.APIResource{},
		})
	})
	mux.HandleFunc("GET /openapi/v2", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, json.RawMessage(`{"swagger":"2.0","info":{"title":"Simulated","version":"0"},"paths":{}}`))
	})
	mux.HandleFunc("GET /openapi/v3", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, json.RawMessage(`{"paths":{}}`))
	})
	mux.HandleFunc("POST /", review)
	mux.HandleFunc("/", notServed)
	return mux
}

func notServed(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "this Service's pods are simulated, and serve nothing", http.StatusNotFound)
}

// review answers a webhook call in the version that it was made in; v1 and
// v1beta1 have the same shape.
func review(w http.ResponseWriter, r *http.Request) {
	var kind metav1.TypeMeta
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &kind)
	}
	switch {
	case err != nil:
	case kind.Kind == "AdmissionReview":
		err = admit(w, body)
	case kind.Kind == "ConversionReview":
		err = convert(w, body)
	default:
		notServed(w, r)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// admit allows the request and changes nothing.
func admit(w http.ResponseWriter, body []byte) error {
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(body, &review); err != nil {
		return fmt.Errorf("reading the admission review: %w", err)
	}
	if review.Request == nil {
		return fmt.Errorf("the %s has no request", review.Kind)
	}
	reply(w, admissionv1.AdmissionReview{
		TypeMeta: review.TypeMeta,
		Response: &admissionv1.AdmissionResponse{
			UID:              review.Request.UID,
			Allowed:          true,
			AuditAnnotations: map[string]string{"simulated": "true"},
		},
	})
	return nil
}

// convert changes apiVersion alone, as the conversion strategy None does.
func convert(w http.ResponseWriter, body []byte) error {
	var review apiextensionsv1.ConversionReview
	if err := json.Unmarshal(body, &review); err != nil {
		return fmt.Errorf("reading the conversion review: %w", err)
	}
	if review.Request == nil {
		return fmt.Errorf("the %s has no request", review.Kind)
	}
	response := &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, raw := range review.Request.Objects {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(raw.Raw); err != nil {
			return fmt.Errorf("reading an object to convert: %w", err)
		}
		object.SetAPIVersion(review.Request.DesiredAPIVersion)
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Object: object})
	}
	reply(w, apiextensionsv1.ConversionReview{TypeMeta: review.TypeMeta, Response: response})
	return nil
}

func reply[T any](w http.ResponseWriter, answer T) {
	w.Header().Set("Content-Type", "application/json")
	// This fails only when the caller has hung up, which the caller reports.
	_ = json.NewEncoder(w).Encode(answer)
}
