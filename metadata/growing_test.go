package metadata_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cil/cil/metadata"
)

// Members are added to types in any order. Each snapshot keeps showing what had been added by then.
func TestGrowingSnapshots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var g metadata.Growing
		var members [][]uint32 // by type
		var checks []func()
		for step := range rapid.IntRange(1, 40).Draw(t, "steps") {
			if owner := rapid.IntRange(0, len(members)).Draw(t, "owner"); owner == len(members) {
				g.Add(metadata.TableTypeDef, 0, g.String(fmt.Sprint("T", owner)), 0, 0, 0, 0)
				members = append(members, nil)
			} else {
				parent := metadata.TableTypeDef.Token(uint32(owner) + 1)
				method := g.AddMember(parent, metadata.TableMethodDef, 0, 0, 0, g.String(fmt.Sprint("M", owner)), 0, 0)
				g.Update(method, "RVA", 0, g.AddBody(metadata.Body{MaxStack: step, Code: []byte{byte(owner)}}))
				g.AddMember(parent, metadata.TableProperty, 0, g.String("P"), 0)
				members[owner] = append(members[owner], method.Row())
			}
			file, err := g.Snapshot()
			if err != nil {
				t.Fatal(err)
			}
			want := slices.Clone(members)
			checks = append(checks, func() { checkMembers(t, file, want) })
		}
		for _, check := range checks {
			check()
		}
	})
}

func checkMembers(t *rapid.T, file *metadata.File, members [][]uint32) {
	for i, want := range members {
		row := file.FindTypeDef("", fmt.Sprint("T", i))
		if got := slices.Collect(file.Methods(row).All()); !slices.Equal(got, want) || file.Properties(row).Len() != len(want) {
			t.Fatalf("type %d has methods %v and %d properties, want %v", i, got, file.Properties(row).Len(), want)
		}
		for _, method := range want {
			def := file.MethodDef(method)
			body, err := file.Body(def.RVA)
			if err != nil || def.Name != fmt.Sprint("M", i) || file.MethodOwner(method) != row || !slices.Equal(body.Code, []byte{byte(i)}) {
				t.Fatalf("method %d of type %d is %+v with %+v (%v)", method, i, def, body, err)
			}
		}
	}
}
