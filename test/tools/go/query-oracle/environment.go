package main

import "github.com/google/cel-go/cel"

// newEnvironment declares what provider-kubernetes v1.4.1 offers to a query.
func newEnvironment() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("object", cel.AnyType), cel.OptionalTypes())
}
