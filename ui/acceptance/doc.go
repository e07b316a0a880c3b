// Package acceptance tests the whole program from outside: the real binary on
// a pseudo-terminal, its speed beside cat, and, with the build tag
// "conformance", its results beside the real agents and a real S3 server.
package acceptance
