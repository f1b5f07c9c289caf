// Api prints the public Go API, a line for each thing that a program can depend on.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
)

var public = []string{
	"schedmetrics", "schedmetrics/promcollector", "schedmetrics/yunikorn/metrics", "schedmetrics/yunikorn/metrics/history",
}

func main() {
	packages := importer.ForCompiler(token.NewFileSet(), "gc", exportData)
	for _, path := range public {
		imported, err := packages.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range imported.Scope().Names() {
			if object := imported.Scope().Lookup(name); object.Exported() {
				describe(path+"."+name, object)
			}
		}
	}
}

func exportData(path string) (io.ReadCloser, error) {
	list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
	list.Stderr = os.Stderr
	file, err := list.Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func describe(name string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		fmt.Println(name, "const", show(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		describeType(name, object.Type())
	default:
		fmt.Println(name, show(object.Type()))
	}
}

func describeType(name string, described types.Type) {
	if structure, isStruct := described.Underlying().(*types.Struct); isStruct {
		fmt.Println(name, "struct")
		if types.Comparable(described) {
			fmt.Println(name, "comparable")
		}
		for field := range structure.Fields() {
			if field.Exported() {
				fmt.Println(name+"."+field.Name(), show(field.Type()))
			}
		}
	} else {
		fmt.Println(name, "type", show(described.Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(described)).Methods() {
		if method.Obj().Exported() {
			fmt.Println(name+"."+method.Obj().Name(), show(method.Type()))
		}
	}
}

// show leaves out the names of parameters, which no caller depends on.
func show(shown types.Type) string {
	if f, isFunc := shown.(*types.Signature); isFunc {
		shown = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(shown, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var parameters []*types.Var
	for parameter := range tuple.Variables() {
		parameters = append(parameters, types.NewParam(token.NoPos, nil, "", parameter.Type()))
	}
	return types.NewTuple(parameters...)
}
