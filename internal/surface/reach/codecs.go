package reach

import "pkgdiff/internal/surface"

// Generated SDKs export a decoder and an encoder for every model. Neither says which way the model really travels.

// decodes reports whether a function takes any value at all as its first argument.
func decodes(s *surface.Signature) bool {
	return len(s.Parameters) > 0 && (s.Parameters[0].Value.Is(surface.Any) || s.Parameters[0].Value.Is(surface.Unknown))
}

func (g *Graph) findDecoder(s *surface.Symbol) {
	if s.Kind != surface.Function || !s.Value.Is(surface.Object) {
		return
	}
	for _, call := range s.Value.Shape.Calls {
		if decodes(call) && call.Result.Is(surface.Ref) && call.Result.Decl.Kind != surface.TypeParameter && g.decoded[call.Result.Decl] == 0 {
			g.decoded[call.Result.Decl] = g.round
		}
	}
}

// encodes reports whether a function turns a type that has a decoder back into any value.
func (g *Graph) encodes(s *surface.Signature) (found bool) {
	if len(s.Parameters) > 0 && s.Result.Is(surface.Any) {
		s.Parameters[0].Value.Each(func(t *surface.Type) {
			since, isDecoded := g.decoded[t.Decl]
			found = found || isDecoded && since <= g.round
		})
	}
	return found
}
