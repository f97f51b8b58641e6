// Package gosdk takes the place of Nebius's SDK in the tests' build of provider-kubernetes. The provider calls it
// only to sign in to a Nebius cluster, which no test does, so every call fails.
package gosdk

import (
	"context"
	"errors"

	"github.com/nebius/gosdk/auth"
)

var errLeftOut = errors.New("this build of provider-kubernetes cannot sign in to Nebius")

type SDK struct{}

func New(context.Context, ...any) (*SDK, error) { return nil, errLeftOut }

func WithCredentials(any) any { return nil }

func ServiceAccountReader(any) any { return nil }

func (*SDK) BearerToken(context.Context) (auth.BearerToken, error) {
	return auth.BearerToken{}, errLeftOut
}

func (*SDK) Close() error { return nil }
