// Package auth has the names that provider-kubernetes needs in order to compile.
package auth

type BearerToken struct{ Token string }

func NewPrivateKeyParser([]byte, string, string) any { return nil }
