package web

import "net/http"

// policy lets the page load only its own files, and turn no text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guarded refuses what another site could make a browser send.
// http.CrossOriginProtection is laxer: it passes reads from any origin, and writes that name none.
func guarded(next http.Handler, originOf func(*http.Request) (string, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		reads, origin := r.Method == http.MethodGet || r.Method == http.MethodHead, r.Header.Get("Origin")
		switch own, err := originOf(r); {
		case err != nil:
			refuse(w, err)
		case origin != own && (origin != "" || !reads):
			refuse(w, &refusal{http.StatusForbidden, "the dashboard answers only its own page, at " + own})
		default:
			next.ServeHTTP(w, r)
		}
	})
}
