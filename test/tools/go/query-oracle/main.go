// Command query-oracle evaluates readiness queries in provider-kubernetes' CEL environment.
//
// It reads a stream of {"query", "object"} and writes one {"outcome", "detail"} line for each.
// The outcome is "true", "false", "error" (at evaluation) or "refused" (at compilation).
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/google/cel-go/cel"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

type question struct {
	Query  string          `json:"query"`
	Object json.RawMessage `json:"object"`
}

type answer struct {
	Outcome string `json:"outcome"`
	Detail  string `json:"detail,omitempty"`
}

type oracle struct {
	env      *cel.Env
	programs map[string]cel.Program
}

func (o oracle) compile(query string) (cel.Program, error) {
	if program, ok := o.programs[query]; ok {
		return program, nil
	}
	ast, issues := o.env.Compile(query)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	// The provider takes any other static type for false, and says nothing.
	if !ast.OutputType().IsExactType(cel.BoolType) {
		return nil, fmt.Errorf("the result has type %s, not bool", ast.OutputType())
	}
	program, err := o.env.Program(ast)
	if err == nil {
		o.programs[query] = program
	}
	return program, err
}

func (o oracle) ask(q question) answer {
	program, err := o.compile(q.Query)
	if err != nil {
		return answer{"refused", err.Error()}
	}
	// Unlike Go's own decoder, Kubernetes' makes a whole number an int.
	var object map[string]any
	if err := kubejson.Unmarshal(q.Object, &object); err != nil {
		log.Fatal(err)
	}
	value, _, err := program.Eval(map[string]any{"object": object})
	if err != nil {
		return answer{"error", err.Error()}
	}
	return answer{Outcome: fmt.Sprint(value.Value())}
}

func main() {
	env, err := newEnvironment()
	if err != nil {
		log.Fatal(err)
	}
	o := oracle{env, map[string]cel.Program{}}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var q question
		if err := in.Decode(&q); err != nil {
			log.Fatal(err)
		}
		if err := out.Encode(o.ask(q)); err != nil {
			log.Fatal(err)
		}
	}
}
